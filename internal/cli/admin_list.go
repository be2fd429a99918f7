package cli

import (
	"github.com/warpcup/warpcup/internal/contest"
)

// adminList is how items of one kind are listed: as a table, or as objects under the list's name.
type adminList[Item, Object any] struct {
	name, headings string
	cells          func(Item) []string
	object         func(Item) Object
}

func (l adminList[Item, Object]) print(a *admin, page contest.Page, items []Item) error {
	if a.json {
		return printJSON(a.out, map[string]any{
			l.name: mapped(items, l.object), "page": page.Number, "pages": page.Last(), "total": page.Total,
		})
	}
	printList(a.out, l.headings, items, l.cells)
	if len(items) == 0 {
		a.note("There are no %s.", l.name)
	} else if page.Last() > 1 {
		a.note("Page %d of %d, with %d %s in all. Give --page for another.", page.Number, page.Last(), page.Total, l.name)
	}
	return nil
}

// printPageOf is print for a list that the competition gives whole.
func (l adminList[Item, Object]) printPageOf(a *admin, all []Item) error {
	page := a.page
	page.Total = len(all)
	page.Number = min(page.Number, page.Last())
	return l.print(a, page, all[(page.Number-1)*page.Size:min(len(all), page.Number*page.Size)])
}
