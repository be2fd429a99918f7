package web

import (
	"html/template"
	"strings"
	"sync"

	"github.com/warpcup/warpcup/internal/challenge"
)

// tasks keeps each challenge's statement and kernels as HTML, since highlighting them takes longer than a board does.
type tasks struct {
	mu     sync.Mutex
	byName map[string]task
}

type task struct {
	// of is replaced by the catalog, and never changed.
	of   *challenge.Challenge
	html template.HTML
}

func (s *site) taskHTML(ch *challenge.Challenge) (template.HTML, error) {
	s.tasks.mu.Lock()
	defer s.tasks.mu.Unlock()
	if s.tasks.byName[ch.Name].of != ch {
		var html strings.Builder
		if err := templates()["challenge"].ExecuteTemplate(&html, "task", ch); err != nil {
			return "", err
		}
		s.tasks.byName[ch.Name] = task{ch, template.HTML(html.String())}
	}
	return s.tasks.byName[ch.Name].html, nil
}
