package api

import "github.com/warpcup/warpcup/internal/contest"

// MaxPerPage is the most rows of one answer.
const MaxPerPage = 1000

// PageQuery chooses a stretch of a list.
type PageQuery struct {
	Page    int `query:"page" minimum:"1" default:"1" doc:"A page beyond the last is empty."`
	PerPage int `query:"per_page" minimum:"1" maximum:"1000" default:"50"`
}

// Paging says which stretch of a list an answer holds.
type Paging struct {
	Page  int `json:"page"`
	Pages int `json:"pages" doc:"The number of the last page. An empty list has one."`
	Total int `json:"total" doc:"The rows of all pages."`
}

func (q PageQuery) page() contest.Page { return contest.Page{Number: q.Page, Size: q.PerPage} }

// paged gives no rows beyond the last page, where the contest gives those of the last: a caller's loop must end.
func paged[Item, Object any](q PageQuery, got contest.Page, items []Item, object func(Item) Object) (Paging, []Object) {
	if q.Page > got.Last() {
		items = nil
	}
	return Paging{q.Page, got.Last(), got.Total}, list(items, object)
}

// pageOf is paged for a list that the contest gives whole.
func pageOf[Item, Object any](q PageQuery, all []Item, object func(Item) Object) (Paging, []Object) {
	got := contest.Page{Size: q.PerPage, Total: len(all)}
	start := (min(q.Page, got.Last()) - 1) * q.PerPage
	return paged(q, got, all[start:min(len(all), start+q.PerPage)], object)
}
