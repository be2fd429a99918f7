package api

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
)

// Client calls one server's API, one call at a time. What the server refuses comes back as a *Problem.
type Client struct {
	// Server is the site's address, with no slash at its end.
	Server string
	// Token is "" for an anonymous reader.
	Token string
	// Patience is how long a call is tried again once the server has answered any. Before that, it is a second.
	Patience time.Duration
	// Retrying, unless nil, is told once in a call that such a server is lost.
	Retrying func(cause error)

	reached bool
}

// Me returns the account of the token.
func (c *Client) Me(ctx context.Context) (Me, error) {
	return fetch[Me](ctx, c, call{path: "/me"})
}

// RevokeToken ends the token for good.
func (c *Client) RevokeToken(ctx context.Context) error {
	_, err := c.do(ctx, call{method: http.MethodDelete, path: "/me/token"})
	return err
}

// Challenges returns a page of the open ones.
func (c *Client) Challenges(ctx context.Context, q PageQuery) (Challenges, error) {
	return fetch[Challenges](ctx, c, call{path: "/challenges", query: q.values()})
}

// Challenge returns the one that a person means by name.
func (c *Client) Challenge(ctx context.Context, name string) (Challenge, error) {
	return fetch[Challenge](ctx, c, call{path: challengePath(name)})
}

// Standings returns a page of a board.
func (c *Client) Standings(ctx context.Context, q BoardQuery) (Standings, error) {
	query := q.values()
	if q.Board != 0 {
		query.Set("board", fmt.Sprint(q.Board))
	}
	return fetch[Standings](ctx, c, call{path: challengePath(q.Challenge) + "/standings", query: query})
}

// Overall returns a page of the standings over several challenges.
func (c *Client) Overall(ctx context.Context, q RankingQuery) (Overall, error) {
	return fetch[Overall](ctx, c, call{path: "/standings", query: q.values()})
}

// History returns a page of the caller's submissions.
func (c *Client) History(ctx context.Context, q HistoryQuery) (History, error) {
	query := q.values()
	query.Set("challenge", q.Challenge)
	return fetch[History](ctx, c, call{path: "/submissions", query: query})
}

// Submit makes one submission, however often the request must be sent. An error that is no *Problem leaves open whether it did.
func (c *Client) Submit(ctx context.Context, file string, data []byte, o entry.Options, test bool) (Details, error) {
	query := url.Values{
		"file": {file}, "challenge": {o.Challenge}, "name": {o.Name}, "block": {o.Block}, "grid": {o.Grid}, "shared": {o.Shared},
		"test": {strconv.FormatBool(test)},
	}
	for name, given := range map[string]*bool{"transpose_a": o.TransposeA, "transpose_b": o.TransposeB} {
		if given != nil {
			query.Set(name, strconv.FormatBool(*given))
		}
	}
	post := call{method: http.MethodPost, path: "/submissions", query: query, file: data, key: rand.Text(), lasts: uploadTime}
	return fetch[Details](ctx, c, post)
}

// Submission returns one as it is now.
func (c *Client) Submission(ctx context.Context, id job.ID) (Details, error) {
	return fetch[Details](ctx, c, call{path: submissionPath(id)})
}

// Next returns a submission that waits once its status has changed, or else after a while.
func (c *Client) Next(ctx context.Context, last Details) (Details, error) {
	query := url.Values{"wait": {fmt.Sprint(maxWait.Seconds())}, "seen": {last.Status}}
	return fetch[Details](ctx, c, call{path: submissionPath(last.ID), query: query, lasts: maxWait})
}

// Source returns that of a submission.
func (c *Client) Source(ctx context.Context, id job.ID) (string, error) {
	text, err := c.do(ctx, call{path: submissionPath(id) + "/source"})
	return string(text), err
}

// Page returns the address of a submission on the site.
func (c *Client) Page(id job.ID) string { return c.Server + submissionPath(id) }

func submissionPath(id job.ID) string { return fmt.Sprintf("/submissions/%d", id) }

// challengePath keeps a name of dots from being read as a folder.
func challengePath(name string) string {
	return "/challenges/" + strings.ReplaceAll(url.PathEscape(name), ".", "%2E")
}

func (q PageQuery) values() url.Values {
	return url.Values{"page": {strconv.Itoa(q.Page)}, "per_page": {strconv.Itoa(q.PerPage)}}
}

func (q RankingQuery) values() url.Values {
	query := q.PageQuery.values()
	query.Set("round", q.Round)
	query.Set("unfiltered", strconv.FormatBool(q.Unfiltered))
	return query
}

func fetch[T any](ctx context.Context, c *Client, r call) (answer T, _ error) {
	text, err := c.do(ctx, r)
	if err != nil {
		return answer, err
	}
	if err := json.Unmarshal(text, &answer); err != nil {
		return answer, errors.Join(c.errForeign("with malformed JSON"), err)
	}
	return answer, nil
}
