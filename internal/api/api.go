// Package api is the competition over HTTP, under /api/v1, and its client.
//
// The exported types are the JSON on the wire, so their fields may be added to
// but never changed. An array is never null, a number or a text that does not
// apply is null or left out, and an object is left out. Only a bearer token says who
// calls: cookies are ignored, so no other site can make a browser act here.
package api

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/warpcup/warpcup/internal/contest"
)

const (
	prefix = "/api/v1"
	// apiHeader tells a client our answers from those of a proxy, or of whatever a mistyped address leads to.
	apiHeader = "Warpcup-Api"
)

// huma has these two settings only as variables.
func init() {
	huma.DefaultArrayNullable = false
	huma.NewError = malformed
}

type server struct {
	huma.API
	contest *contest.Contest
	log     *slog.Logger
}

// New returns the handler of all paths under /api/.
func New(c *contest.Contest, log *slog.Logger) http.Handler {
	mux := http.NewServeMux()
	s := &server{humago.New(mux, config()), c, log}
	s.routeChallenges()
	s.routeStandings()
	s.routeRounds()
	s.routeUsers()
	s.routeSubmit()
	s.routeSubmission()
	s.routeRelay()
	s.routeStatus()
	s.routeDescription()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s.refuse(humago.NewContext(nil, r, w), problem(http.StatusNotFound,
			fmt.Sprintf("the API has no operation %.10s %.200s; %s/openapi.json lists those that it has", r.Method, r.URL.Path, prefix)))
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set(apiHeader, "1")
		if p := checkQuery(r.URL.RawQuery); p != nil {
			s.refuse(humago.NewContext(nil, r, w), p)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// checkQuery refuses the options that huma would pass over in silence.
func checkQuery(raw string) *Problem {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return problem(http.StatusBadRequest, fmt.Sprintf("the query is malformed (%v); percent-encode each value", err))
	}
	for name, values := range query {
		if len(values) > 1 {
			return problem(http.StatusBadRequest, fmt.Sprintf("the query gives %.50q more than once", name))
		}
	}
	return nil
}

func config() huma.Config {
	cfg := huma.Config{
		OpenAPI: &huma.OpenAPI{
			Info: &huma.Info{Title: "warpcup", Version: "1", Description: "Submit CUDA kernels to a competition, and read its standings."},
			Components: &huma.Components{SecuritySchemes: map[string]*huma.SecurityScheme{
				userScheme:  {Type: "http", Scheme: "bearer", Description: "A user's API token."},
				relayScheme: {Type: "http", Scheme: "bearer", Description: "A relay's token, from warpcup admin relay-token."},
			}},
		},
		Formats: huma.DefaultFormats,
		// A misspelt option must not be passed over in silence.
		RejectUnknownQueryParameters: true,
	}
	// Answers gain fields, which a generated client must not mind.
	cfg.AllowAdditionalPropertiesByDefault = true
	return cfg
}

func (s *server) routeDescription() {
	description := sync.OnceValues(func() ([]byte, error) { return json.Marshal(s.OpenAPI()) })
	route(s, anyone, huma.Operation{
		OperationID: "get-description", Path: "/openapi.json", Summary: "This description", Responses: downloadOf("application/json"),
	}, func(context.Context, caller, *struct{}) (*download, error) {
		text, err := description()
		return &download{Type: "application/json", Body: text}, err
	})
}
