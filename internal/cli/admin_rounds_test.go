package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/job"
)

func TestARoundIsPrintedAsItWasUnderstood(t *testing.T) {
	o := startOrganised(t)
	o.want(o.admin("round", "create", "Spring", "--title", "Spring cup", "--challenges", "matmul", "--hidden", "negate", "--device", "gpu",
		"--zone", "Europe/Berlin", "--opens", "2099-03-28 18:00", "--closes", "1d", "--freeze", "2h",
		"--prizes", "overall: $1,000, a mug; matmul: a sticker", "--beat", "matmul=0.25ms"),
		`^spring \(Spring cup\): upcoming$`, `Challenges +matmul, negate$`, `Hidden +negate$`, `Device +Test GPU$`,
		`Opens +Sat 28 Mar 2099, 18:00 CET$`, `Freezes +Sun 29 Mar 2099, 17:00 CEST$`, `Closes +Sun 29 Mar 2099, 19:00 CEST$`,
		`To beat +matmul 250.* µs$`, `Prizes +overall: \$1,000, a mug\n +matmul: a sticker$`, `^Warning: no challenge negate is loaded yet`)

	o.want(o.refused("round", "edit", "spring"), "no option changes anything")
	edited := o.admin("round", "edit", "spring", "--challenges", "matmul", "--freeze", "none")
	if o.want(edited, `Freezes +never$`, `19:00 CEST$`); strings.Contains(edited, "negate") {
		t.Errorf("the challenge that was dropped is still named:\n%s", edited)
	}
	o.want(o.admin("round", "list"), `^spring +upcoming +Sat 28 Mar 2099, 18:00 CET .* matmul$`)
	o.want(o.admin("round", "show", "spring", "--json"), `"opens": "2099-03-28T17:00:00Z"`, `"freezes": null`, `"beat_us": 250$`,
		`"challenge": null,\n +"place": 2,\n +"prize": "a mug"`)
	o.want(o.refused("round", "close", "spring"), "is upcoming")
	o.want(o.refused("round", "review", "spring"), "has not closed yet")
	o.admin("round", "delete", "spring", "--reason", "a trial")
	o.want(o.admin("round", "list", "--json"), `"rounds": \[\]`)
	o.want(o.admin("round", "create", "now", "--hidden", "negate", "--closes", "1h"), "open already, so it hides nothing")
}

func TestAReviewShowsWhatAnOrganiserMustWeigh(t *testing.T) {
	o := startOrganised(t)
	o.lock()
	o.OpenRound(contest.RoundSpec{Prizes: "matmul: =a GPU", Beat: "250us"})
	first := o.enter(o.Verified(contesttest.Identity("first")), doubling, 100, true)
	second := o.enter(o.Verified(contesttest.Identity("second")), "// mine\n"+strings.ReplaceAll(doubling, "A", "left"), 200, false)
	o.enter(contesttest.Identity("third"), "// warpcup: block=1 grid=1\n__global__ void matmul(void* a, void* b, void* c) {}", 50, false)
	o.admin("appoint", "first")

	closed := make(chan string)
	go func() {
		out, err := o.try(t.Context(), "round", "close", "spring")
		closed <- fmt.Sprint(out, err)
	}()
	o.HoldFinal(map[job.ID]float64{first: 110, second: 260})
	o.want(<-closed, `^The round spring is closed\.$`, `would give:\n.*\nmatmul +1 +first \(#1\) +110.* µs +1 +=a GPU$`, `^<nil>$`)

	o.want(o.admin("round", "review", "spring"),
		`^1 +first \(#1\) +1 +100.* µs +110.* µs +100 % like entry 2 by second \(#2\) +its author is an organiser; flagged`,
		`^– +second \(#2\) +2 +200.* µs +260.* µs .* missed the time to beat`,
		`^third \(#3\) +3 +50.* µs +its author is not verified$`,
		`^entry 1 by first \(#1\), .*\| entry 2 by second \(#2\), `,
		`^ +1   // warpcup: .*\| +1   // mine$`, `^ +4 = +C\[i\] = 2 \* A\[i\] .*\| +4 = +int i = `, `would give`)
	if out := o.admin("round", "review", "spring", "--no-sources"); strings.Contains(out, "__global__") {
		t.Errorf("--no-sources gives:\n%s", out)
	}

	file := filepath.Join(t.TempDir(), "winners.csv")
	o.want(o.refused("round", "winners", "spring", "--csv", file), "not published")
	if _, err := os.Stat(file); err == nil {
		t.Error("a refusal left a file")
	}
	o.want(o.admin("round", "publish", "spring"), `^Winners, published `, `^matmul +1 +first`)
	o.want(o.admin("round", "winners", "spring", "--json"), `"user": "first"`, `"time_us": 110,`, `"score": null`)
	o.admin("round", "winners", "spring", "--csv", file)
	written, err := os.ReadFile(file)
	o.want(string(written), `^spring,matmul,1,'=a GPU,first,`)
	if err != nil || string(written) != o.admin("round", "winners", "spring", "--csv", "-") {
		t.Errorf("the file is not what standard output gets: %v", err)
	}

	o.admin("round", "retract", "spring", "--reason", "the GPU was shared")
	o.admin("round", "remeasure", "spring", "--reason", "the GPU was shared", "--no-wait")
	o.HoldFinal(map[job.ID]float64{first: 240})
	o.want(o.admin("round", "review", "spring"), `^matmul +1 +second \(#2\) +200`)
}

func TestTheLeadersAreAwaitedOnlyWhileAServerRuns(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this system lists no locks")
	}
	o := startOrganised(t)
	o.OpenRound(contest.RoundSpec{})
	o.Score(o.Verified(contesttest.Identity("first")), 100)
	o.Stop()
	o.want(o.admin("round", "close", "spring"), "is closed", "No server runs on .* Start warpcup serve on Test GPU")

	release := o.lock()
	o.want(o.refused("round", "review", "spring", "--no-wait"), "leaders of matmul are being measured")
	interrupted, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if err := o.whenWaiting(interrupted, interrupt); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted review ends with %v", err)
	}
	o.want(fmt.Sprint(o.whenWaiting(t.Context(), release)), "No server runs")
}

type onWrite func()

func (do onWrite) Write(p []byte) (int, error) {
	do()
	return len(p), nil
}

// whenWaiting runs a review, and calls do once that shows progress.
func (o organised) whenWaiting(ctx context.Context, do func()) error {
	cmd := rootCommand()
	cmd.SetArgs([]string{"admin", "--data", o.data, "round", "review", "spring"})
	cmd.SetErr(onWrite(do))
	return cmd.ExecuteContext(ctx)
}
