package entry

import (
	"regexp"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

// copySuffix is what browsers, Discord and file managers add to a second file of one name.
var copySuffix = regexp.MustCompile(`(?i)([ _]*\(\d+\)|[ _]\d+|[ _-]+copy)+$`)

// stems returns the names that the file may be named like, best first.
func (e Entry) stems() []string {
	stem, _, _ := strings.Cut(e.File, ".")
	return []string{stem, copySuffix.ReplaceAllString(stem, "")}
}

// alike compares names as people do: "Vector_Add" is like "vector-add".
func alike(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "-", "_"), strings.ReplaceAll(b, "-", "_"))
}

// challengeLike returns the challenge that is like the earliest of the names, or nil.
func challengeLike(catalog challenge.Catalog, names ...string) *challenge.Challenge {
	for _, name := range names {
		for _, c := range catalog {
			if alike(c.Name, name) {
				return c
			}
		}
	}
	return nil
}

// FindChallenge returns the challenge that a person means by name.
func FindChallenge(catalog challenge.Catalog, name string) (*challenge.Challenge, error) {
	if c := challengeLike(catalog, strings.TrimSpace(name)); c != nil {
		return c, nil
	}
	return nil, invalid(report.KindOption, 0, "there is no challenge %s; choose one of: %s", quote(name), strings.Join(catalog.Names(), ", "))
}

// findChallenge returns nil where nothing names one.
func (e Entry) findChallenge(catalog challenge.Catalog) (*challenge.Challenge, error) {
	if e.Options.Challenge != "" {
		return FindChallenge(catalog, e.Options.Challenge)
	}
	if c := challengeLike(catalog, append(e.stems(), e.Options.Name)...); c != nil {
		return c, nil
	}
	for _, d := range e.declarations() {
		if c := challengeLike(catalog, d.name); c != nil {
			return c, nil
		}
	}
	return nil, nil
}
