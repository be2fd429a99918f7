package api

// list is never nil, which would travel as null.
func list[Item, Object any](items []Item, object func(Item) Object) []Object {
	objects := make([]Object, len(items))
	for i, item := range items {
		objects[i] = object(item)
	}
	return objects
}

func optional[Item, Object any](item *Item, object func(Item) Object) *Object {
	if item == nil {
		return nil
	}
	return new(object(*item))
}

func nullIfZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
