package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/api"
)

const rowsPerPage = 50

func addPageFlags(cmd *cobra.Command, q *api.PageQuery) {
	cmd.Flags().IntVar(&q.Page, "page", 1, "the page to show; --json has all rows unless this or --per-page is given")
	cmd.Flags().IntVar(&q.PerPage, "per-page", rowsPerPage, "the rows on a page")
}

// wantsAllPages holds for a program that has asked for none: it would take the first for the whole list.
func (r *remote) wantsAllPages(cmd *cobra.Command) bool {
	return r.asJSON && !cmd.Flags().Changed("page") && !cmd.Flags().Changed("per-page")
}

// pager reads a list that the server gives in pages.
type pager[Answer, Row any] struct {
	fetch func(api.PageQuery) (Answer, error)
	parts func(*Answer) (*api.Paging, *[]Row)
	// key tells a row that has slipped onto the next page meanwhile.
	key func(Row) string
}

// read returns the page that was asked for, or else all of them as one.
func (p pager[Answer, Row]) read(q api.PageQuery, all bool) (answer Answer, err error) {
	if q.Page < 1 || q.PerPage < 1 || q.PerPage > api.MaxPerPage {
		return answer, fmt.Errorf("--page counts from 1, and --per-page is from 1 to %d", api.MaxPerPage)
	} else if all {
		return p.readAll()
	}
	return p.fetch(q)
}

func (p pager[Answer, Row]) readAll() (Answer, error) {
	rows, seen := []Row{}, map[string]bool{}
	for q := (api.PageQuery{Page: 1, PerPage: api.MaxPerPage}); ; q.Page++ {
		answer, err := p.fetch(q)
		paging, more := p.parts(&answer)
		rows = append(rows, slices.DeleteFunc(*more, func(row Row) bool { return seen[p.key(row)] })...)
		for _, row := range rows[len(seen):] {
			seen[p.key(row)] = true
		}
		if err != nil || q.Page >= paging.Pages {
			*paging, *more = api.Paging{Page: 1, Pages: 1, Total: len(rows)}, rows
			return answer, err
		}
	}
}

func notePage(cmd *cobra.Command, p api.Paging) {
	if p.Pages > 1 || p.Page > 1 {
		notef(cmd, "Page %d of %d, with %d rows in all. Give --page for another.", p.Page, p.Pages, p.Total)
	}
}
