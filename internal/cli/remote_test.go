package cli

import (
	"errors"
	"slices"
	"strconv"
	"testing"

	"github.com/warpcup/warpcup/internal/api"
)

func TestAServersAddressHasOneSpelling(t *testing.T) {
	for typed, want := range map[string]string{
		"https://cup.example.org":                "https://cup.example.org",
		"HTTPS://Cup.Example.org:443//":          "https://cup.example.org",
		"https://cup.example.org/api/v1/":        "https://cup.example.org",
		"http://cup.example.org:80":              "http://cup.example.org",
		"http://cup.example.org:443":             "http://cup.example.org:443",
		"http://[::1]:8080/":                     "http://[::1]:8080",
		"cup.example.org":                        "",
		"localhost:8080":                         "",
		"ftp://cup.example.org":                  "",
		"https://first:secret@cup.example.org":   "",
		"https://cup.example.org/?round=spring":  "",
		"https://cup.example.org/#the-standings": "",
	} {
		t.Setenv("WARPCUP_SERVER", " "+typed+"\r")
		if got, err := new(remote).address(); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v; want %q", typed, got, err, want)
		}
	}
	if got, err := (&remote{server: "https://flag.example.org"}).address(); got != "https://flag.example.org" {
		t.Errorf("the flag gives %q, %v", got, err)
	}
}

func TestAllPagesHaveEachRowOnceThoughRowsArrive(t *testing.T) {
	type answer struct {
		api.Paging
		rows []int
	}
	list := make([]int, 2*api.MaxPerPage+1)
	for i := range list {
		list[i] = len(list) - i
	}
	want, failAt, errLost := slices.Clone(list), 0, errors.New("lost")
	p := pager[answer, int]{
		fetch: func(q api.PageQuery) (answer, error) {
			if q.Page == failAt {
				return answer{}, errLost
			}
			pages := slices.Collect(slices.Chunk(slices.Clone(list), q.PerPage))
			list = slices.Insert(list, 0, len(list)+1)
			return answer{api.Paging{Page: q.Page, Pages: len(pages)}, pages[q.Page-1]}, nil
		},
		parts: func(a *answer) (*api.Paging, *[]int) { return &a.Paging, &a.rows },
		key:   strconv.Itoa,
	}
	got, err := p.readAll()
	if err != nil || !slices.Equal(got.rows, want) || got.Paging != (api.Paging{Page: 1, Pages: 1, Total: len(want)}) {
		t.Errorf("got %d rows as %+v, and %v; want %d", len(got.rows), got.Paging, err, len(want))
	}
	failAt = 2
	if _, err := p.readAll(); !errors.Is(err, errLost) {
		t.Errorf("a lost page gives %v", err)
	}
}
