package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/report"
)

// ChallengeHeading names a challenge.
type ChallengeHeading struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Summary string `json:"summary"`
	Version string `json:"version"`
}

// ChallengeSummary is a challenge with the top of the board that it shows first.
type ChallengeSummary struct {
	ChallengeHeading
	Round       *string   `json:"round" doc:"The open round that holds it."`
	Frozen      bool      `json:"frozen"`
	Contestants int       `json:"contestants"`
	Leader      *Standing `json:"leader,omitempty"`
	Own         *Standing `json:"own,omitempty" doc:"The caller's row."`
}

// Challenges is a page of the open challenges.
type Challenges struct {
	Challenges []ChallengeSummary `json:"challenges"`
	Paging
	Unverified string `json:"unverified,omitempty" doc:"How to get verified, for a caller who is not."`
}

// Challenge is all that a contestant needs to write an entry.
type Challenge struct {
	ChallengeHeading
	Statement string `json:"statement" doc:"In Markdown."`
	Starter   string `json:"starter" doc:"A CUDA file to begin with, or empty."`
	Facts     []Fact `json:"facts" doc:"Its buffers, sizes and tolerance, worded for a person."`
	Ranked    string `json:"ranked_size" example:"m=1024,n=1024,k=1024"`
	RankedCPU string `json:"ranked_size_on_cpu"`
}

// Fact is one labelled figure.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

func headingOf(c *challenge.Challenge) ChallengeHeading {
	return ChallengeHeading{c.Name, c.Title, c.Summary, c.Version}
}

func summaryOf(s contest.Standings) ChallengeSummary {
	summary := ChallengeSummary{
		ChallengeHeading: headingOf(s.Challenge), Round: nameOf(s.Round), Frozen: !s.Frozen.IsZero(),
		Contestants: s.Contestants, Own: optional(s.Own, standingOf),
	}
	for _, row := range s.Rows {
		if row.Rank > 0 {
			summary.Leader = new(standingOf(row))
			break
		}
	}
	return summary
}

func (s *server) routeChallenges() {
	route(s, anyone, huma.Operation{
		OperationID: "list-challenges", Path: "/challenges", Summary: "The open challenges, those of open rounds first",
	}, func(ctx context.Context, c caller, in *PageQuery) (*reply[Challenges], error) {
		// An unverified caller's own row may come before the leader's.
		const rows = 2
		o, err := s.contest.Overview(ctx, c.Identity, in.page(), rows)
		if err != nil {
			return nil, err
		}
		var out Challenges
		if out.Paging, out.Challenges = paged(*in, o.Page, o.Challenges, summaryOf); len(o.Challenges) > 0 {
			out.Unverified = o.Challenges[0].Unverified
		}
		return &reply[Challenges]{out}, nil
	})
	route(s, anyone, huma.Operation{
		OperationID: "get-challenge", Path: "/challenges/{name}", Summary: "A challenge's statement and starter",
	}, func(ctx context.Context, c caller, in *named) (*reply[Challenge], error) {
		ch, err := s.contest.Challenge(ctx, c.Identity, in.Name)
		if err != nil {
			return nil, err
		}
		facts := list(ch.Facts(), func(f report.Fact) Fact { return Fact(f) })
		return &reply[Challenge]{Challenge{
			headingOf(ch), ch.Statement, ch.Starter, facts, ch.RankedOn(report.GPU).String(), ch.RankedOn(report.CPU).String(),
		}}, nil
	})
}
