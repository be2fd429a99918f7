package store

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
)

// document is a value that a column or a parameter holds as JSON.
type document[T any] struct{ V T }

func asJSON[T any](value T) document[T] { return document[T]{value} }

// Value implements driver.Valuer.
func (d document[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(d.V)
	return string(text), err
}

// Scan implements sql.Scanner.
func (d *document[T]) Scan(column any) error {
	switch text := column.(type) {
	case string:
		return json.Unmarshal([]byte(text), &d.V)
	case []byte:
		return json.Unmarshal(text, &d.V)
	}
	return fmt.Errorf("a %T is no JSON", column)
}

func (d document[T]) value() T { return d.V }

// getJSON is get for a row that is one document.
func getJSON[T any](ctx context.Context, db session, name string, args ...any) (T, error) {
	row, err := get[document[T]](ctx, db, name, args...)
	return row.V, err
}
