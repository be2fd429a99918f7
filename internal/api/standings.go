package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Place is where a user stands.
type Place struct {
	Rank     *int `json:"rank" doc:"Null in an unverified caller's own row, which nobody else is shown."`
	TiedWith int  `json:"tied_with" doc:"How many others share the rank."`
}

// Standing is a user's best submission on a board, and its rank.
type Standing struct {
	Place
	Submission
}

// Board is one list of comparable times.
type Board struct {
	ID               *contest.BoardID `json:"id" doc:"Null until it holds a time."`
	Device           report.Device    `json:"device,omitzero"`
	Modelled         bool             `json:"modelled" doc:"Its times come from a model of a GPU, and not from a clock."`
	ChallengeVersion string           `json:"challenge_version"`
	Protocol         int              `json:"protocol"`
	Outdated         bool             `json:"outdated" doc:"The challenge or the judging protocol has changed since."`
}

// Standings is a page of a board.
type Standings struct {
	Challenge string     `json:"challenge"`
	Standings []Standing `json:"standings"`
	Paging
	Contestants int          `json:"contestants" doc:"How many are ranked."`
	Own         *Standing    `json:"own,omitempty" doc:"The caller's row, on whichever page."`
	House       []Submission `json:"house" doc:"The house kernels, fastest first. They have no rank."`
	Board       Board        `json:"board"`
	Boards      []Board      `json:"boards" doc:"All of the challenge's, the main one first."`
	Round       *string      `json:"round" doc:"Null for all time."`
	BeatUS      *float64     `json:"beat_us" doc:"The round's time to beat."`
	FrozenSince *time.Time   `json:"frozen_since" doc:"Entries from then on are left out."`
	Closed      bool         `json:"closed" doc:"The challenge takes no more entries."`
	Note        string       `json:"note,omitempty" doc:"Why the ranks may not last."`
	Unverified  string       `json:"unverified,omitempty" doc:"How to get verified, for a caller who is not."`
}

// Record is a submission that beat all before it on a board.
type Record struct {
	ID       job.ID         `json:"id"`
	User     string         `json:"user"`
	UserID   contest.UserID `json:"user_id"`
	Received time.Time      `json:"received"`
	TimeUS   float64        `json:"time_us"`
	Modelled bool           `json:"modelled"`
}

func recordOf(r contest.Record) Record {
	return Record{r.Submission, r.UserName, r.User, r.Received.UTC(), r.TimeUS, r.Modelled}
}

// Records is a page of a board's records.
type Records struct {
	Records []Record `json:"records"`
	Paging
}

// Total is a user's place over several challenges.
type Total struct {
	Place
	User   string         `json:"user"`
	UserID contest.UserID `json:"user_id"`
	Score  float64        `json:"score" doc:"The sum of the points."`
	Points []float64      `json:"points" doc:"Best time ÷ own time, or 0, in the order of the challenges."`
}

// Overall is a page of the standings over several challenges.
type Overall struct {
	Challenges []string `json:"challenges"`
	Totals     []Total  `json:"totals"`
	Paging
	Contestants int           `json:"contestants" doc:"How many are ranked."`
	Own         *Total        `json:"own,omitempty" doc:"The caller's row, on whichever page."`
	Round       *string       `json:"round" doc:"Null for all time."`
	Device      report.Device `json:"device,omitzero"`
	Modelled    bool          `json:"modelled"`
	Note        string        `json:"note,omitempty" doc:"Says that some of the boards are frozen."`
	Unverified  string        `json:"unverified,omitempty" doc:"How to get verified, for a caller who is not."`
}

// RankingQuery chooses the entries that are ranked, and a page of them.
type RankingQuery struct {
	Round      string `query:"round" doc:"A round's name, or all-time. The default is the open round, or else all time."`
	Unfiltered bool   `query:"unfiltered" doc:"Shows an organiser the unverified users too, and what a freeze hides. Others see no more."`
	PageQuery
}

// BoardQuery chooses a page of a challenge's board.
type BoardQuery struct {
	Challenge string          `path:"name"`
	Board     contest.BoardID `query:"board" minimum:"1" doc:"The id of one of the boards, for another device's times or earlier rules'."`
	RankingQuery
}

func (q BoardQuery) by(c caller) contest.StandingsQuery {
	return contest.StandingsQuery{
		Challenge: q.Challenge, Board: q.Board, Round: q.Round, Page: q.page(), Caller: c.Identity, Unfiltered: q.Unfiltered,
	}
}

func placeOf(p contest.Place) Place { return Place{nullIfZero(p.Rank), p.TiedWith} }

func standingOf(s contest.Standing) Standing {
	return Standing{placeOf(s.Place), submissionOf(s.Submission)}
}

func boardOf(b contest.Board) Board {
	return Board{nullIfZero(b.ID), b.Device, b.Device.Modelled(), b.ChallengeVersion, b.Protocol, b.Outdated}
}

func totalOf(t contest.Total) Total {
	return Total{placeOf(t.Place), t.UserName, t.User, t.Score, t.Points}
}

func (s *server) routeStandings() {
	route(s, anyone, huma.Operation{
		OperationID: "get-standings", Path: "/challenges/{name}/standings", Summary: "Each user's best on a board, by rank",
	}, s.standings)
	route(s, anyone, huma.Operation{
		OperationID: "list-records", Path: "/challenges/{name}/records", Summary: "A board's latest records, oldest first",
	}, func(ctx context.Context, c caller, in *BoardQuery) (*reply[Records], error) {
		records, err := s.contest.Records(ctx, in.by(c))
		paging, rows := pageOf(in.PageQuery, records, recordOf)
		return &reply[Records]{Records{rows, paging}}, err
	})
	route(s, anyone, huma.Operation{
		OperationID: "get-overall", Path: "/standings", Summary: "The overall standings", Description: contest.OverallRule(),
		Errors: []int{http.StatusNotFound},
	}, s.overall)
}

func (s *server) standings(ctx context.Context, c caller, in *BoardQuery) (*reply[Standings], error) {
	b, err := s.contest.Standings(ctx, in.by(c))
	if err != nil {
		return nil, err
	}
	out := Standings{
		Challenge: b.Challenge.Name, Contestants: b.Contestants, Own: optional(b.Own, standingOf), House: list(b.House, submissionOf),
		Board: boardOf(b.Board), Boards: list(b.Boards, boardOf), Round: nameOf(b.Round), BeatUS: nullIfZero(b.BeatUS),
		FrozenSince: nullIfZero(b.Frozen.UTC()), Closed: b.Closed, Note: b.Note, Unverified: b.Unverified,
	}
	out.Paging, out.Standings = paged(in.PageQuery, b.Page, b.Rows, standingOf)
	return &reply[Standings]{out}, nil
}

func (s *server) overall(ctx context.Context, c caller, in *RankingQuery) (*reply[Overall], error) {
	o, err := s.contest.Overall(ctx, contest.OverallQuery{Round: in.Round, Page: in.page(), Caller: c.Identity, Unfiltered: in.Unfiltered})
	if err != nil {
		return nil, err
	}
	out := Overall{
		Challenges: append([]string{}, o.Challenges...), Contestants: o.Contestants, Own: optional(o.Own, totalOf), Round: nameOf(o.Round),
		Device: o.Device, Modelled: o.Device.Modelled(), Note: o.Note, Unverified: o.Unverified,
	}
	out.Paging, out.Totals = paged(in.PageQuery, o.Page, o.Rows, totalOf)
	return &reply[Overall]{out}, nil
}
