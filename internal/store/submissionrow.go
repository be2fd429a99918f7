package store

import (
	"database/sql"
	"slices"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// boardColumns are what attempts and boards say of their key.
type boardColumns struct {
	ChallengeVersion sql.Null[string] `db:"challenge_version"`
	DeviceKind       sql.Null[string] `db:"device_kind"`
	DeviceName       sql.Null[string] `db:"device_name"`
	Protocol         sql.Null[int]    `db:"protocol"`
}

func (c boardColumns) key(challenge string) contest.BoardKey {
	return contest.BoardKey{
		Challenge:        challenge,
		ChallengeVersion: c.ChallengeVersion.V,
		Device:           report.Device{Kind: report.DeviceKind(c.DeviceKind.V), Name: c.DeviceName.V},
		Protocol:         c.Protocol.V,
	}
}

// result is a row of the view "results".
type result struct {
	ID           job.ID         `db:"id"`
	User         contest.UserID `db:"user_id"`
	UserName     string         `db:"user_name"`
	Challenge    string         `db:"challenge"`
	File         string         `db:"file"`
	ReceivedAt   int64          `db:"received_at"`
	House        bool           `db:"house"`
	Test         bool           `db:"test"`
	Disqualified string         `db:"disqualified"`

	Failures sql.Null[int]  `db:"failures"`
	SetAside sql.Null[bool] `db:"set_aside"`

	boardColumns
	Attempt       sql.Null[contest.AttemptID] `db:"attempt_id"`
	Verdict       sql.Null[string]            `db:"verdict"`
	TimeUS        sql.Null[float64]           `db:"time_us"`
	LowUS         sql.Null[float64]           `db:"low_us"`
	HighUS        sql.Null[float64]           `db:"high_us"`
	TFLOPS        sql.Null[float64]           `db:"tflops"`
	GBs           sql.Null[float64]           `db:"gb_s"`
	BaselineName  sql.Null[string]            `db:"baseline_name"`
	BaselineUS    sql.Null[float64]           `db:"baseline_us"`
	BaselineShare sql.Null[float64]           `db:"baseline_share"`
	Flagged       sql.Null[bool]              `db:"flagged"`
	PersonalBest  sql.Null[bool]              `db:"personal_best"`
	Matched       sql.Null[string]            `db:"matched"`
}

// after returns the submission, with the row's result following those of its earlier rows.
func (r result) after(earlier []contest.Result) contest.Submission {
	s := contest.Submission{
		ID: r.ID, User: r.User, UserName: r.UserName, Challenge: r.Challenge, File: r.File, Received: moment(r.ReceivedAt),
		Test: r.Test, House: r.House, Disqualified: r.Disqualified, State: r.state(), Failures: r.Failures.V,
	}
	if r.Attempt.Valid {
		s.Results = slices.Concat(earlier, []contest.Result{r.value()})
		s.Result = &s.Results[0]
	}
	return s
}

func (r result) state() contest.State {
	switch {
	case !r.SetAside.Valid:
		return contest.Judged
	case r.SetAside.V:
		return contest.SetAside
	}
	return contest.Waiting
}

func (r result) value() contest.Result {
	result := contest.Result{
		Attempt:      r.Attempt.V,
		Board:        r.key(r.Challenge),
		Verdict:      report.Verdict(r.Verdict.V),
		TimeUS:       r.TimeUS.V,
		TFLOPS:       r.TFLOPS.V,
		GBs:          r.GBs.V,
		Flagged:      r.Flagged.V,
		PersonalBest: r.PersonalBest.V,
	}
	if r.BaselineName.Valid {
		result.Baseline = &report.Baseline{Name: r.BaselineName.V, TimeUS: r.BaselineUS.V, Share: r.BaselineShare.V}
	}
	if r.LowUS.Valid {
		result.IntervalUS = &[2]float64{r.LowUS.V, r.HighUS.V}
	}
	if r.Matched.Valid {
		result.Match = &contest.Match{House: r.Matched.V}
	}
	return result
}
