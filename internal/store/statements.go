package store

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed queries
var queries embed.FS

// statements holds each statement under the name of the "-- name:" line above it.
var statements = byName(allQueries())

func allQueries() string {
	var all []byte
	// Reading what is embedded cannot fail.
	files, _ := fs.Glob(queries, "queries/*.sql")
	for _, file := range files {
		text, _ := queries.ReadFile(file)
		all = append(all, text...)
	}
	return string(all)
}

func byName(text string) map[string]string {
	found := map[string]string{}
	for _, section := range strings.Split(text, "-- name:")[1:] {
		name, statement, _ := strings.Cut(section, "\n")
		found[strings.TrimSpace(name)] = strings.TrimSpace(statement)
	}
	return found
}
