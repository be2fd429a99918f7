package api

import (
	"bytes"
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Round is a time in which entries to some challenges count for prizes.
type Round struct {
	Name       string           `json:"name"`
	Title      string           `json:"title"`
	Phase      contest.Phase    `json:"phase" doc:"One of upcoming, open, closed and published."`
	Frozen     bool             `json:"frozen"`
	Device     report.Device    `json:"device"`
	Zone       string           `json:"zone" doc:"The IANA time zone in which its times are shown to people."`
	Opens      time.Time        `json:"opens"`
	Freezes    *time.Time       `json:"freezes"`
	Closes     time.Time        `json:"closes"`
	Challenges []RoundChallenge `json:"challenges"`
	Concealed  int              `json:"concealed" doc:"How many more challenges are hidden until it opens."`
	Prizes     []Prize          `json:"prizes"`
}

// RoundChallenge is one challenge of a round.
type RoundChallenge struct {
	Name   string   `json:"name"`
	BeatUS *float64 `json:"beat_us" doc:"An entry must be faster to count for a prize."`
}

// Rounds is a page of the rounds.
type Rounds struct {
	Rounds []Round `json:"rounds"`
	Paging
}

// Prize is one place that wins.
type Prize struct {
	Challenge *string `json:"challenge" doc:"Null for the overall standings."`
	Place     int     `json:"place"`
	Prize     *string `json:"prize" doc:"Null for the honour alone."`
}

// Winner is a user and their prize.
type Winner struct {
	Round string `json:"round"`
	Prize
	User         string         `json:"user"`
	UserID       contest.UserID `json:"user_id"`
	Submission   *job.ID        `json:"submission" doc:"This and the time, which is the final's, are null for an overall prize."`
	TimeUS       *float64       `json:"time_us"`
	Score        *float64       `json:"score" doc:"Null for a challenge's prize."`
	Modelled     bool           `json:"modelled"`
	Tied         bool           `json:"tied" doc:"The place was settled by who came first."`
	DiscordID    string         `json:"discord_id,omitempty" doc:"This and the verification are for organisers."`
	Verification string         `json:"verification,omitempty"`
}

// Winners are a round's result.
type Winners struct {
	Published time.Time     `json:"published"`
	Device    report.Device `json:"device"`
	Winners   []Winner      `json:"winners" doc:"In the order of the prizes."`
}

func nameOf(r *contest.Round) *string {
	return optional(r, func(r contest.Round) string { return r.Name })
}

func roundOf(r contest.Round) Round {
	challenges := list(r.Challenges, func(c contest.RoundChallenge) RoundChallenge { return RoundChallenge{c.Name, nullIfZero(c.BeatUS)} })
	return Round{
		r.Name, r.Title, r.Phase, r.Frozen, r.Device, r.Zone, r.Opens.UTC(), nullIfZero(r.Freezes.UTC()), r.Closes.UTC(),
		challenges, r.Concealed, list(r.Prizes, prizeOf),
	}
}

func prizeOf(p contest.Prize) Prize {
	return Prize{nullIfZero(p.Challenge), p.Place, nullIfZero(p.Name)}
}

func winnerOf(w contest.Win) Winner {
	return Winner{
		w.Round.Name, prizeOf(w.Prize), w.UserName, w.User, nullIfZero(w.Submission), nullIfZero(w.TimeUS), nullIfZero(w.Score),
		w.Round.Winners.Device.Modelled(), w.Tied, w.DiscordID, w.Verification,
	}
}

func (s *server) routeRounds() {
	route(s, anyone, huma.Operation{
		OperationID: "list-rounds", Path: "/rounds", Summary: "The rounds, the last to open first",
	}, func(ctx context.Context, c caller, in *PageQuery) (*reply[Rounds], error) {
		rounds, err := s.contest.Rounds(ctx, c.Identity)
		paging, rows := pageOf(*in, rounds, roundOf)
		return &reply[Rounds]{Rounds{rows, paging}}, err
	})
	route(s, anyone, huma.Operation{
		OperationID: "get-round", Path: "/rounds/{name}", Summary: "A round's times, challenges and prizes",
	}, func(ctx context.Context, c caller, in *named) (*reply[Round], error) {
		r, err := s.contest.Round(ctx, c.Identity, in.Name)
		return &reply[Round]{roundOf(r)}, err
	})
	route(s, anyone, huma.Operation{
		OperationID: "get-winners", Path: "/rounds/{name}/winners", Summary: "A round's winners, once they are published",
	}, func(ctx context.Context, c caller, in *named) (*reply[Winners], error) {
		r, err := s.contest.Round(ctx, c.Identity, in.Name)
		if err != nil {
			return nil, err
		}
		w, err := r.PublishedWinners()
		rows := list(w.Rows, func(row contest.Winner) Winner { return winnerOf(contest.Win{Round: r, Winner: row}) })
		return &reply[Winners]{Winners{w.Published.UTC(), w.Device, rows}}, err
	})
	route(s, anyone, huma.Operation{
		OperationID: "get-winners-csv", Path: "/rounds/{name}/winners.csv", Summary: "The winners, for a spreadsheet",
		Responses: downloadOf("text/csv"),
	}, func(ctx context.Context, c caller, in *named) (*download, error) {
		r, err := s.contest.Round(ctx, c.Identity, in.Name)
		if err != nil {
			return nil, err
		}
		var table bytes.Buffer
		err = r.WriteCSV(&table)
		return attachment("text/csv", r.Name+"-winners.csv", table.Bytes()), err
	})
}
