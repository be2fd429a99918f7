package cli

import (
	"context"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/job"
)

// organised is a running competition, on whose data folder a test runs admin.
type organised struct {
	*contesttest.Competition
	t    *testing.T
	data string
}

func startOrganised(t *testing.T) organised {
	c := contesttest.Start(t, func(cfg *contest.Config) { cfg.SiteURL = "https://cup.example.org" })
	return organised{c, t, filepath.Dir(c.Database())}
}

// lock takes the data folder as a server does.
func (o organised) lock() (release func()) {
	o.t.Helper()
	var s server
	s.data = o.data
	if err := s.lockData(); err != nil {
		o.t.Fatal(err)
	}
	o.t.Cleanup(s.stop)
	return s.stop
}

// try returns standard output and standard error as one text.
func (o organised) try(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	cmd := rootCommand()
	cmd.SetArgs(append([]string{"admin", "--data", o.data}, args...))
	cmd.SetOut(&out)
	cmd.SetErr(&out)
	err := cmd.ExecuteContext(ctx)
	return out.String(), err
}

func (o organised) admin(args ...string) string {
	o.t.Helper()
	out, err := o.try(o.t.Context(), args...)
	if err != nil {
		o.t.Fatalf("%v: %v", args, err)
	}
	return out
}

func (o organised) refused(args ...string) string {
	o.t.Helper()
	out, err := o.try(o.t.Context(), args...)
	if err == nil {
		o.t.Fatalf("%v was not refused:\n%s", args, out)
	}
	return err.Error()
}

func (o organised) want(text string, patterns ...string) {
	o.t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			o.t.Errorf("nothing matches %s in:\n%s", pattern, text)
		}
	}
}

func (o organised) enter(from contest.Identity, source string, us float64, flagged bool) job.ID {
	o.t.Helper()
	request := contesttest.Request(from)
	request.Data = []byte(source)
	receipt, err := o.Submit(o.t.Context(), request)
	if err != nil {
		o.t.Fatal(err)
	}
	r := o.Accepted(us)
	r.Flagged = flagged
	o.Finish(o.Take(), r)
	return receipt.ID
}

const doubling = `// warpcup: block=(16,16) grid=(64,64)
__global__ void matmul(float* A, float* B, float* C) {
	int i = blockIdx.x * blockDim.x + threadIdx.x;
	C[i] = 2 * A[i] + B[i];
}
`

func TestASubmissionIsShownDisqualifiedAndJudgedAgain(t *testing.T) {
	o := startOrganised(t)
	o.enter(contesttest.Identity("first"), doubling, 100, false)
	o.want(o.admin("disqualify", "#1", "--reason", "copied"), `^Submission 1 to matmul by first \(#1\) is disqualified\.$`)
	o.want(o.admin("submission", "1"), `disqualified: copied$`, `^Accepted: `, `^ +4 +C\[i\] = 2`)
	o.want(o.admin("submissions", "first"), `^1 .* matmul .* Disqualified +100.* µs +disqualified: copied$`)
	o.admin("reinstate", "1", "--reason", "their own")
	o.StartRejudging()
	o.want(o.admin("rejudge", "1", "--reason", "the GPU was shared"), "will be judged again")
	o.Judge(o.Take(), 90)

	o.Enter(contesttest.Identity("first"))
	o.want(o.admin("submission", "2"), `^Waiting: `, `__global__`)
	o.want(o.admin("submissions", "first", "--json", "--challenge", "matmul"),
		`"verdict": null,\n +"time_us": null`, `"disqualified": null,\n +"verdict": "accepted",\n +"time_us": 90,`)
	o.want(o.admin("submissions", "first", "--challenge", "scan"), "There are no submissions")
}

func TestTheOrganisersBoardHidesNobody(t *testing.T) {
	o := startOrganised(t)
	o.Score(contesttest.Identity("first"), 50)
	o.OpenRound(contest.RoundSpec{Freeze: "now"})
	o.Score(o.Verified(contesttest.Identity("second")), 200)
	o.Score(contesttest.Identity("first"), 100)
	o.want(o.admin("board", "matmul"), `in the round spring, on Test GPU\.$`, `^1 +first \(#1\) +3 +100.*\n2 +second \(#2\) +2 +200`)
	o.want(o.admin("board", "matmul", "--round", "all-time", "--json", "--per-page", "1"), `"rank": 1,\n +"id": 1,`, `"total": 2`)
	o.want(o.refused("board", "matmul", "--round", "autumn"), `no round "autumn"`)
}

func TestPrintedLinksSignIn(t *testing.T) {
	o := startOrganised(t)
	secretOf := func(out, path string) string {
		return strings.TrimPrefix(strings.Fields(out)[0], "https://cup.example.org"+path)
	}
	o.want(o.refused("invite", "--uses", "0"), "10000")
	invitation := secretOf(o.admin("invite", "--uses", "30", "--label", "Monday"), "/join/")
	if _, err := o.Join(t.Context(), invitation, "first"); err != nil {
		t.Fatal(err)
	}
	o.want(o.admin("tokens"), `^1 +invitation .* 29 +Monday$`)
	if session, err := o.Redeem(t.Context(), secretOf(o.admin("link", "first"), "/login/")); err != nil || session.User != 1 {
		t.Errorf("the link gives %+v, %v", session, err)
	}
}

func TestAContestantsTextStaysTextForTheOrganiser(t *testing.T) {
	const steering = "\x1b[2J\u009b2J\u202e"
	o := startOrganised(t)
	o.lock()
	o.OpenRound(contest.RoundSpec{})
	who := contesttest.Identity("first")
	who.Name = "first" + steering + "\n\tforged"
	o.enter(o.Verified(who), doubling+"// "+steering+"\n", 100, false)
	o.admin("round", "close", "spring", "--no-wait")
	o.HoldFinal(nil)
	for _, command := range []string{
		"users", "users --json", "submissions #1 --json", "submission 1", "verify #1", "round review spring", "round publish spring", "audit",
	} {
		if out := o.admin(strings.Fields(command)...); strings.ContainsAny(out, "\x1b\u009b\u202e\t") || !strings.Contains(out, "forged") {
			t.Errorf("%s prints %q", command, out)
		}
	}
	var listed struct{ Users []struct{ Name string } }
	if err := json.Unmarshal([]byte(o.admin("users", "--json")), &listed); err != nil || listed.Users[0].Name != who.Name {
		t.Errorf("JSON gives %q, %v", listed, err)
	}
}
