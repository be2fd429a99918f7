package contest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
)

// Added is the last good version of a challenge that an organiser added. It takes
// the place of a built-in one of its name until it is removed.
type Added struct {
	*challenge.Challenge
	Removed bool
}

// catalog is the challenges at one moment. It is replaced whole, and never changed.
type catalog struct {
	added map[string]Added
	// open take entries. known are those, and then the closed ones, which only have boards and waiting submissions.
	open, known challenge.Catalog
}

func newCatalog(builtIn challenge.Catalog, added []Added) *catalog {
	c := &catalog{added: map[string]Added{}}
	for _, a := range added {
		c.added[a.Name] = a
	}
	open := map[string]*challenge.Challenge{}
	for _, ch := range builtIn {
		open[ch.Name] = ch
	}
	var closed challenge.Catalog
	for name, a := range c.added {
		if !a.Removed {
			open[name] = a.Challenge
		} else if open[name] == nil {
			closed = append(closed, a.Challenge)
		}
	}
	byName := func(a, b *challenge.Challenge) int { return strings.Compare(a.Name, b.Name) }
	slices.SortFunc(closed, byName)
	c.open = slices.SortedFunc(maps.Values(open), byName)
	c.known = slices.Concat(c.open, closed)
	return c
}

func (c *catalog) closed(name string) bool { return c.open.Find(name) == nil }

// takesEntries refuses a challenge that is closed.
func (c *catalog) takesEntries(name string) error {
	if c.closed(name) {
		return Refusal(fmt.Sprintf("the challenge %s is closed, and takes no more entries", name))
	}
	return nil
}

func (c *catalog) without(names []string) *catalog {
	if len(names) == 0 {
		return c
	}
	named := func(ch *challenge.Challenge) bool { return slices.Contains(names, ch.Name) }
	return &catalog{open: slices.DeleteFunc(slices.Clone(c.open), named), known: slices.DeleteFunc(slices.Clone(c.known), named)}
}

// find returns the challenge that a person means by name. A refusal offers only open ones.
func (c *catalog) find(name string) (*challenge.Challenge, error) {
	if ch, err := entry.FindChallenge(c.known, name); err == nil {
		return ch, nil
	}
	_, err := entry.FindChallenge(c.open, name)
	return nil, Missing(err.Error())
}

// Challenge returns the one that a person means by name, open or closed. Its ReferenceSource and ReferencePTX are not for showing.
func (c *Contest) Challenge(ctx context.Context, caller Identity, name string) (*challenge.Challenge, error) {
	v, err := c.viewOf(ctx, caller)
	if err != nil {
		return nil, err
	}
	return v.visible.find(name)
}

// Challenges returns the open challenges whose name starts with text, and then
// those whose name or title holds it, in either case.
func (c *Contest) Challenges(ctx context.Context, caller Identity, text string) (challenge.Catalog, error) {
	v, err := c.viewOf(ctx, caller)
	if err != nil {
		return nil, err
	}
	text = strings.ToLower(strings.TrimSpace(text))
	var starting, holding challenge.Catalog
	for _, ch := range v.visible.open {
		switch words := strings.ToLower(ch.Name + "\n" + ch.Title); {
		case strings.HasPrefix(words, text):
			starting = append(starting, ch)
		case strings.Contains(words, text):
			holding = append(holding, ch)
		}
	}
	return append(starting, holding...), nil
}

// AddedChallenges returns those that were added and not removed, in this run or an earlier one.
func (c *Contest) AddedChallenges() challenge.Catalog {
	now := c.catalog.Load()
	return slices.DeleteFunc(slices.Clone(now.open), func(ch *challenge.Challenge) bool { return now.added[ch.Name].Challenge != ch })
}

// AddChallenge opens a challenge, in place of any of its name. If its version
// is another, Rejudge takes the entries over.
func (c *Contest) AddChallenge(ctx context.Context, ch *challenge.Challenge) error {
	c.changing.Lock()
	defer c.changing.Unlock()
	if like, err := entry.FindChallenge(c.catalog.Load().open, ch.Name); err == nil && like.Name != ch.Name {
		return fmt.Errorf("contestants could not tell the name %s from %s; give the folder that name, or quite another", ch.Name, like.Name)
	}
	return c.save(ctx, Added{Challenge: ch})
}

// RemoveChallenge undoes AddChallenge: a built-in challenge of that name comes back, and any other is closed.
func (c *Contest) RemoveChallenge(ctx context.Context, name string) error {
	c.changing.Lock()
	defer c.changing.Unlock()
	a, ok := c.catalog.Load().added[name]
	if !ok {
		return nil
	}
	a.Removed = true
	return c.save(ctx, a)
}

func (c *Contest) save(ctx context.Context, a Added) error {
	err := c.change(ctx, func(tx Tx) error {
		return errors.Join(tx.SaveChallenge(ctx, a), editSettings(ctx, tx, func(s *Settings) { s.CatalogRevision++ }))
	})
	if err != nil {
		return fmt.Errorf("saving the challenge %s: %w", a.Name, err)
	}
	_, err = c.presentRules(ctx)
	return err
}

func (c *Contest) loadCatalog(ctx context.Context) error {
	added, err := c.store.Challenges(ctx)
	if err != nil {
		return fmt.Errorf("reading the added challenges: %w", err)
	}
	c.catalog.Store(newCatalog(c.cfg.Catalog, added))
	return nil
}

func (c *Contest) openNames() []string { return c.catalog.Load().open.Names() }
