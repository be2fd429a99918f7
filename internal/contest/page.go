package contest

// Page is one stretch of a list.
type Page struct {
	// Number counts from 1. In an answer it is never beyond the last.
	Number int
	Size   int
	// Total is the length of the whole list, filled in in an answer.
	Total int
}

// Last returns the number of the last page. An empty list has one.
func (p Page) Last() int { return max(1, (p.Total+p.Size-1)/p.Size) }

// within returns the nearest page that a list of total items has.
func (p Page) within(total int) Page {
	p.Total = total
	p.Size = max(1, p.Size)
	p.Number = min(max(1, p.Number), p.Last())
	return p
}

func (p Page) start() int { return (p.Number - 1) * p.Size }

func (p Page) end() int { return min(p.Total, p.Number*p.Size) }
