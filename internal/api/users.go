package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/warpcup/warpcup/internal/contest"
)

// User is what anyone who may see a user knows of them.
type User struct {
	ID       contest.UserID `json:"id"`
	Name     string         `json:"name"`
	Created  time.Time      `json:"created"`
	Verified bool           `json:"verified"`
}

// Me is the caller's own account.
type Me struct {
	User
	Verification   string  `json:"verification" doc:"Whether and how, worded for a person."`
	Unverified     string  `json:"unverified,omitempty" doc:"How to get verified, for a caller who is not."`
	DiscordID      *string `json:"discord_id"`
	Organiser      bool    `json:"organiser"`
	Banned         bool    `json:"banned"`
	PrivateSources bool    `json:"private_sources" doc:"Their sources stay private after a round too."`
	MaxSourceBytes int64   `json:"max_source_bytes" doc:"The largest file that they may submit."`
}

// Profile is a user's results.
type Profile struct {
	User
	Bests []Best   `json:"bests" doc:"Their place on each challenge's board of all time."`
	Wins  []Winner `json:"wins"`
}

// Best is a user's place on one board.
type Best struct {
	Standing
	Contestants int  `json:"contestants"`
	Frozen      bool `json:"frozen"`
}

// History is a page of a user's submissions, newest first.
type History struct {
	Submissions []Submission `json:"submissions"`
	Paging
}

// HistoryQuery chooses a page of a history.
type HistoryQuery struct {
	Challenge string `query:"challenge" doc:"The default is all of them."`
	PageQuery
}

// UserPath names a user.
type UserPath struct {
	ID contest.UserID `path:"id" minimum:"1"`
}

type userHistoryQuery struct {
	UserPath
	HistoryQuery
}

func (s *server) routeUsers() {
	route(s, users, huma.Operation{OperationID: "get-me", Path: "/me", Summary: "The caller's account"}, s.me)
	route(s, users, huma.Operation{
		OperationID: "revoke-token", Method: http.MethodDelete, Path: "/me/token", Summary: "Revoke the token of this request",
	}, func(ctx context.Context, c caller, _ *struct{}) (*struct{}, error) {
		return nil, s.contest.SignOut(ctx, c.secret)
	})
	route(s, anyone, huma.Operation{OperationID: "get-user", Path: "/users/{id}", Summary: "A user's best times and prizes"}, s.profile)
	route(s, users, huma.Operation{
		OperationID: "list-submissions", Path: "/submissions", Summary: "The caller's submissions, newest first",
		Errors: []int{http.StatusNotFound},
	}, func(ctx context.Context, c caller, in *HistoryQuery) (*reply[History], error) {
		return in.answer(s.contest.History(ctx, c.Identity, in.Challenge, in.page()))
	})
	route(s, users, huma.Operation{
		OperationID: "list-user-submissions", Path: "/users/{id}/submissions", Summary: "A user's submissions, for them and for organisers",
		Errors: []int{http.StatusForbidden},
	}, func(ctx context.Context, c caller, in *userHistoryQuery) (*reply[History], error) {
		return in.answer(s.contest.HistoryOf(ctx, c.Identity, in.ID, in.Challenge, in.page()))
	})
}

func (s *server) me(ctx context.Context, c caller, _ *struct{}) (*reply[Me], error) {
	me, err := s.contest.Me(ctx, c.Identity)
	return &reply[Me]{Me{
		User: User{me.ID, me.Name, me.Created.UTC(), me.Verified()}, Verification: me.Standing(), Unverified: me.Unverified,
		DiscordID: nullIfZero(me.DiscordID), Organiser: me.Organises, Banned: me.Banned, PrivateSources: me.PrivateSources,
		MaxSourceBytes: s.contest.MaxSourceBytes(),
	}}, err
}

func (s *server) profile(ctx context.Context, c caller, in *UserPath) (*reply[Profile], error) {
	p, err := s.contest.Profile(ctx, c.Identity, in.ID)
	bests := list(p.Bests, func(b contest.Best) Best { return Best{standingOf(b.Standing), b.Contestants, b.Frozen} })
	return &reply[Profile]{Profile{User{p.ID, p.Name, p.Joined.UTC(), p.Verified}, bests, list(p.Wins, winnerOf)}}, err
}

func (q HistoryQuery) answer(h contest.History, err error) (*reply[History], error) {
	if err != nil {
		return nil, err
	}
	paging, rows := paged(q.PageQuery, h.Page, h.Rows, submissionOf)
	return &reply[History]{History{rows, paging}}, nil
}
