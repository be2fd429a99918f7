package store

import (
	"database/sql"
	"time"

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

// summary is a row of the view "summaries".
type summary struct {
	ID         job.ID         `db:"id"`
	User       contest.UserID `db:"user_id"`
	UserName   string         `db:"user_name"`
	Challenge  string         `db:"challenge"`
	File       string         `db:"file"`
	ReceivedAt int64          `db:"received_at"`

	Failures sql.Null[int]  `db:"failures"`
	SetAside sql.Null[bool] `db:"set_aside"`

	boardColumns
	Verdict       sql.Null[string]  `db:"verdict"`
	TimeUS        sql.Null[float64] `db:"time_us"`
	TFLOPS        sql.Null[float64] `db:"tflops"`
	GBs           sql.Null[float64] `db:"gb_s"`
	BaselineName  sql.Null[string]  `db:"baseline_name"`
	BaselineUS    sql.Null[float64] `db:"baseline_us"`
	BaselineShare sql.Null[float64] `db:"baseline_share"`
	Flagged       sql.Null[bool]    `db:"flagged"`
	PersonalBest  sql.Null[bool]    `db:"personal_best"`
}

func (r summary) submission() contest.Submission {
	return contest.Submission{
		ID:        r.ID,
		User:      r.User,
		UserName:  r.UserName,
		Challenge: r.Challenge,
		File:      r.File,
		Received:  time.UnixMicro(r.ReceivedAt).UTC(),
		State:     r.state(),
		Failures:  r.Failures.V,
		Result:    r.result(),
	}
}

func (r summary) state() contest.State {
	switch {
	case !r.SetAside.Valid:
		return contest.Judged
	case r.SetAside.V:
		return contest.SetAside
	}
	return contest.Waiting
}

func (r summary) result() *contest.Result {
	if !r.Verdict.Valid {
		return nil
	}
	result := &contest.Result{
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
	return result
}
