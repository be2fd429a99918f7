package store

import (
	_ "embed"
	"strings"
)

var (
	//go:embed queries/users.sql
	usersSQL string
	//go:embed queries/submissions.sql
	submissionsSQL string
	//go:embed queries/pending.sql
	pendingSQL string
	//go:embed queries/results.sql
	resultsSQL string
	//go:embed queries/contenders.sql
	contendersSQL string
	//go:embed queries/challenges.sql
	challengesSQL string

	// statements holds each statement under the name of the "-- name:" line above it.
	statements = byName(usersSQL + submissionsSQL + pendingSQL + resultsSQL + contendersSQL + challengesSQL)
)

func byName(text string) map[string]string {
	found := map[string]string{}
	for _, section := range strings.Split(text, "-- name:")[1:] {
		name, statement, _ := strings.Cut(section, "\n")
		found[strings.TrimSpace(name)] = strings.TrimSpace(statement)
	}
	return found
}
