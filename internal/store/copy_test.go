package store

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/store/pgtest"
)

// dump returns each table's rows, in words that do not depend on the dialect or on any order.
func dump(t *testing.T, s *Store) map[string][]string {
	t.Helper()
	all := map[string][]string{}
	for _, table := range tables {
		rows, err := s.reader.Queryx("SELECT * FROM " + table) //nolint:sqlclosecheck // It is read to its end.
		for err == nil && rows.Next() {
			row := map[string]any{}
			err = rows.MapScan(row)
			all[table] = append(all[table], strings.NewReplacer(":true", ":1", ":false", ":0").Replace(fmt.Sprint(row)))
		}
		if err != nil || rows.Err() != nil {
			t.Fatal(table, err)
		}
		slices.Sort(all[table])
	}
	return all
}

func TestACopyGoesToPostgreSQLAndBackWhole(t *testing.T) {
	original := released(t, "testdata/releases/schema5.db.gz")
	addToken := func(s *Store) (id contest.TokenID) {
		if err := s.Transact(t.Context(), func(tx contest.Tx) (err error) {
			id, err = tx.AddToken(t.Context(), contest.Token{}, "hash")
			return errors.Join(err, tx.DeleteToken(t.Context(), id))
		}); err != nil {
			t.Fatal(err)
		}
		return id
	}
	from, lastToken := original, addToken(original)
	for _, address := range []string{pgtest.Database(t), filepath.Join(t.TempDir(), "db")} {
		to, want := open(t, address), dump(t, from)
		count, err := Copy(t.Context(), from, to)
		if err != nil || count != len(want["submissions"]) || !maps.EqualFunc(dump(t, to), want, slices.Equal) || len(want) != len(tables) {
			t.Fatalf("%s got %d submissions, %v, and differs from the %d tables:\n%v\n%v", address, count, err, len(want), dump(t, to), want)
		}
		if _, err := Copy(t.Context(), from, to); !errors.Is(err, ErrNotEmpty) {
			t.Errorf("a second copy gave %v", err)
		}
		id, token := add(t, to), addToken(to)
		if record(t, to, id, accepted(1)); int(id) != count+1 || token != lastToken+1 {
			t.Errorf("the next submission is %d, and the next token %d", id, token)
		}
		from, lastToken = to, token
	}
}

func TestBothSchemasHaveTheColumnsThatACopyTakes(t *testing.T) {
	var schemas [][]string
	onEach(t, func(t *testing.T, s *Store) {
		var columns []string
		if err := s.reader.Select(&columns, probes["columns "+s.reader.folder]); err != nil {
			t.Fatal(err)
		}
		for _, column := range columns {
			if table, _, _ := strings.Cut(column, "."); !slices.Contains(tables, table) {
				t.Errorf("a copy leaves out %s", column)
			}
		}
		schemas = append(schemas, slices.Sorted(slices.Values(columns)))
	})
	if len(schemas) == 2 && (len(schemas[0]) == 0 || !slices.Equal(schemas[0], schemas[1])) {
		t.Errorf("the columns differ:\n%q\n%q", schemas[0], schemas[1])
	}
}
