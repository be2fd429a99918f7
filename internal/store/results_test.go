package store

import (
	"crypto/rand"
	"slices"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

var board = contest.BoardKey{Challenge: "matmul", ChallengeVersion: "v1", Device: report.Device{Kind: report.GPU, Name: "GPU"}, Protocol: 1}

func accepted(us float64) report.Report {
	return report.Report{
		Verdict: report.Accepted, ChallengeVersion: board.ChallengeVersion, Device: board.Device, Protocol: board.Protocol, TimeUS: &us,
	}
}

func add(t *testing.T, s *Store) job.ID {
	t.Helper()
	next := submission
	next.Key = rand.Text()
	receipt, err := s.Add(t.Context(), next, admitAll)
	if err != nil {
		t.Fatal(err)
	}
	return receipt.ID
}

func record(t *testing.T, s *Store, id job.ID, r report.Report) {
	t.Helper()
	if _, err := s.Record(t.Context(), id, r, time.Now()); err != nil {
		t.Fatal(err)
	}
}

func stored(t *testing.T, s *Store, id job.ID) contest.Submission {
	t.Helper()
	found, err := s.Submissions(t.Context(), id)
	if err != nil || len(found) != 1 {
		t.Fatalf("submission %d is %+v, %v", id, found, err)
	}
	return found[0]
}

func wantSteps(t *testing.T, s *Store, want ...job.ID) {
	t.Helper()
	steps, err := s.Steps(t.Context(), 1, 0, 0)
	var got []job.ID
	for _, c := range steps {
		got = append(got, c.Submission)
	}
	if slices.Sort(got); err != nil || !slices.Equal(got, want) {
		t.Errorf("the steps are %v, %v; want %v", got, err, want)
	}
}

func TestOnlyImprovementsAreSteps(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		for _, us := range []float64{300, 100.4, 200, 100.4, 100.2, 100.3} {
			record(t, s, add(t, s), accepted(us))
		}
		wantSteps(t, s, 1, 2, 5)
		record(t, s, add(t, s), accepted(90))
		wantSteps(t, s, 1, 2, 5, 7)
	})
}

func TestAVerdictIsNotRecordedWithoutItsKeptTime(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		s.writer.MustExec(probes["refuseKeptTimes "+s.writer.folder])
		id, r := add(t, s), accepted(100)
		r.Fingerprint = "code"
		if recorded, err := s.Record(t.Context(), id, r, time.Now()); recorded.New || err == nil {
			t.Fatalf("recorded is %t, %v", recorded.New, err)
		}
		if row := stored(t, s, id); row.State != contest.Waiting || row.Result != nil {
			t.Errorf("the submission is %+v", row)
		}
		wantSteps(t, s)
	})
}

func TestAVerdictIsNotRecordedWithoutItsRound(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		id := add(t, s)
		s.writer.MustExec(probes["loseSpans"])
		if recorded, err := s.Record(t.Context(), id, accepted(100), time.Now()); recorded.New || err == nil {
			t.Errorf("recorded is %t, %v", recorded.New, err)
		}
	})
}

func TestASecondReportReplacesNoKeptTime(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		noisy, quiet, id, later := accepted(120), accepted(100), add(t, s), add(t, s)
		noisy.Fingerprint, quiet.Fingerprint, noisy.Noisy = "code", "code", true
		record(t, s, id, noisy)
		record(t, s, id, quiet)
		record(t, s, later, noisy)
		for _, id := range []job.ID{id, later} {
			if results := stored(t, s, id).Results; len(results) != 1 || results[0].TimeUS != 120 {
				t.Errorf("submission %d has %+v", id, results)
			}
		}
	})
}
