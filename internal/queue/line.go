package queue

import (
	"container/list"

	"github.com/warpcup/warpcup/internal/job"
)

// order is one that waits or is leased.
type order struct {
	job.Order
	// place is nil unless it waits.
	place *list.Element
}

// line holds the orders that wait for one device model.
type line struct {
	// turns holds an *owner for each who has orders, the next first.
	turns  list.List
	owners map[int64]*owner
	// suspects have had their turn already.
	suspects list.List
}

type owner struct {
	orders list.List
	turn   *list.Element
}

// add puts an order last, or one that comes back untried first.
func (l *line) add(o *order, first bool) {
	if o.Suspect {
		o.place = l.suspects.PushBack(o)
		return
	}
	own := l.owners[o.Owner]
	if own == nil {
		own = &owner{}
		l.owners[o.Owner], own.turn = own, l.turns.PushBack(own)
	}
	if o.place = own.orders.PushBack(o); first {
		own.orders.MoveToFront(o.place)
		l.turns.MoveToFront(own.turn)
	}
}

func (l *line) remove(o *order) {
	if o.Suspect {
		l.suspects.Remove(o.place)
	} else if own := l.owners[o.Owner]; own.orders.Len() > 1 {
		own.orders.Remove(o.place)
	} else {
		l.turns.Remove(own.turn)
		delete(l.owners, o.Owner)
	}
	o.place = nil
}

// next takes out the order whose turn it is, of the suspects or of the others. There must be one.
func (l *line) next(suspect bool) *order {
	from := &l.suspects
	if !suspect {
		turn := l.turns.Front()
		l.turns.MoveToBack(turn)
		from = &turn.Value.(*owner).orders
	}
	o := from.Front().Value.(*order)
	l.remove(o)
	return o
}
