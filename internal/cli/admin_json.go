package cli

import (
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// These types are what admin's --json prints. Scripts read them, so fields may be added but never changed.

type adminUser struct {
	ID           contest.UserID `json:"id"`
	Name         string         `json:"name"`
	DiscordID    *string        `json:"discord_id"`
	Verified     bool           `json:"verified"`
	Verification string         `json:"verification"`
	Organiser    bool           `json:"organiser"`
	Banned       bool           `json:"banned"`
	Created      time.Time      `json:"created"`
}

func adminUserOf(u contest.Account) adminUser {
	return adminUser{u.ID, u.Name, nullIfZero(u.DiscordID), u.Verified(), u.Standing(), u.Organiser, u.Banned, u.Created.UTC()}
}

type adminSubmission struct {
	ID           job.ID          `json:"id"`
	User         string          `json:"user"`
	UserID       contest.UserID  `json:"user_id"`
	Challenge    string          `json:"challenge"`
	File         string          `json:"file"`
	Received     time.Time       `json:"received"`
	Round        *string         `json:"round"`
	Test         bool            `json:"test"`
	State        contest.State   `json:"state"`
	Disqualified *string         `json:"disqualified"`
	Verdict      *report.Verdict `json:"verdict"`
	TimeUS       *float64        `json:"time_us"`
	Modelled     bool            `json:"modelled"`
	Flagged      bool            `json:"flagged"`
	Copy         bool            `json:"copy"`
}

func adminSubmissionOf(s contest.Submission) adminSubmission {
	object := adminSubmission{
		ID: s.ID, User: s.UserName, UserID: s.User, Challenge: s.Challenge, File: s.File, Received: s.Received.UTC(),
		Round: nullIfZero(s.Round), Test: s.Test, State: s.State, Disqualified: nullIfZero(s.Disqualified),
	}
	if r := s.Result; r != nil {
		object.Verdict, object.TimeUS, object.Modelled = &r.Verdict, nullIfZero(r.TimeUS), r.Board.Device.Modelled()
		object.Flagged, object.Copy = r.Flagged, r.Match != nil
	}
	return object
}

type adminStanding struct {
	Rank int `json:"rank"`
	adminSubmission
}

func adminStandingOf(s contest.Standing) adminStanding {
	return adminStanding{s.Rank, adminSubmissionOf(s.Submission)}
}

type adminToken struct {
	ID       contest.TokenID   `json:"id"`
	Kind     contest.TokenKind `json:"kind"`
	Label    string            `json:"label"`
	Created  time.Time         `json:"created"`
	Expires  *time.Time        `json:"expires"`
	UsesLeft *int              `json:"uses_left"`
}

func adminTokenOf(t contest.Token) adminToken {
	object := adminToken{ID: t.ID, Kind: t.Kind, Label: t.Label, Created: t.Created.UTC(), Expires: nullIfZero(t.Expires.UTC())}
	if t.Kind == contest.Link || t.Kind == contest.Invitation {
		object.UsesLeft = &t.Uses
	}
	return object
}

type adminAct struct {
	At      time.Time `json:"at"`
	By      string    `json:"by"`
	Action  string    `json:"action"`
	Subject string    `json:"subject"`
	Reason  *string   `json:"reason"`
}

func adminActOf(act contest.Act) adminAct {
	return adminAct{act.At.UTC(), act.By, act.Action, act.Subject, nullIfZero(act.GivenReason())}
}

type adminRound struct {
	Name       string                `json:"name"`
	Title      string                `json:"title"`
	Phase      contest.Phase         `json:"phase"`
	Frozen     bool                  `json:"frozen"`
	Device     string                `json:"device"`
	Zone       string                `json:"zone"`
	Opens      time.Time             `json:"opens"`
	Freezes    *time.Time            `json:"freezes"`
	Closes     time.Time             `json:"closes"`
	Challenges []adminRoundChallenge `json:"challenges"`
	Prizes     []adminPrize          `json:"prizes"`
}

type adminRoundChallenge struct {
	Name   string   `json:"name"`
	Hidden bool     `json:"hidden"`
	BeatUS *float64 `json:"beat_us"`
}

func adminRoundOf(r contest.Round) adminRound {
	challenges := mapped(r.Challenges, func(c contest.RoundChallenge) adminRoundChallenge {
		return adminRoundChallenge{c.Name, c.Hidden, nullIfZero(c.BeatUS)}
	})
	return adminRound{
		r.Name, r.Title, r.Phase, r.Frozen, r.Device.Name, r.Zone, r.Opens.UTC(), nullIfZero(r.Freezes.UTC()), r.Closes.UTC(),
		challenges, mapped(r.Prizes, adminPrizeOf),
	}
}

type adminPrize struct {
	// Challenge is null for the overall standings.
	Challenge *string `json:"challenge"`
	Place     int     `json:"place"`
	Prize     *string `json:"prize"`
}

func adminPrizeOf(p contest.Prize) adminPrize {
	return adminPrize{nullIfZero(p.Challenge), p.Place, nullIfZero(p.Name)}
}

type adminWinner struct {
	adminPrize
	User         string         `json:"user"`
	UserID       contest.UserID `json:"user_id"`
	DiscordID    *string        `json:"discord_id"`
	Verification string         `json:"verification"`
	Submission   *job.ID        `json:"submission"`
	TimeUS       *float64       `json:"time_us"`
	Score        *float64       `json:"score"`
	Modelled     bool           `json:"modelled"`
	Tied         bool           `json:"tied"`
}

func adminWinnerOf(w contest.Winner, device report.Device) adminWinner {
	return adminWinner{
		adminPrizeOf(w.Prize), w.UserName, w.User, nullIfZero(w.DiscordID), w.Verification,
		nullIfZero(w.Submission), nullIfZero(w.TimeUS), nullIfZero(w.Score), device.Modelled(), w.Tied,
	}
}
