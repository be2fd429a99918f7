package judge

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/formula"
)

// sluggish is a device on which all code seems slow.
type sluggish struct{ device.Device }

func (d sluggish) Load(image device.Image) (device.Module, error) {
	module, err := d.Device.Load(image)
	return brisk{module}, err
}

// finelyDivided returns a product whose reference has a block for each element.
func finelyDivided(t *testing.T) *challenge.Challenge {
	t.Helper()
	c := productOf(t, challenge.F32, challenge.RowMajor)
	c.Reference = challenge.Reference{Block: []formula.Formula{"1"}, Grid: []formula.Formula{"n", "m"}}
	// The file's last kernel has an atomic.
	c.ReferencePTX, _, _ = strings.Cut(c.ReferencePTX, ".visible .entry mixed(")
	return c
}

const fineSize, fineElements = "m=30,n=40,k=2", 1200

func TestOnlyASlowReferenceOfIndependentBlocksIsRunInPart(t *testing.T) {
	quick, fenced := asGPU{cpu.New(cpu.Config{})}, finelyDivided(t)
	fenced.ReferencePTX = strings.Replace(fenced.ReferencePTX, "ret;", "membar.gl; ret;", 1)
	for name, j := range map[string]*Judge{
		"quick":      judgeOf(t, quick, finelyDivided(t), fineSize),
		"few blocks": judgeOf(t, sluggish{quick}, finelyDivided(t), "12"),
		"dependent":  judgeOf(t, sluggish{quick}, fenced, fineSize),
	} {
		if j.checkers.sieve != nil {
			t.Errorf("%s: the reference is run in part", name)
		}
	}
}

func TestEachSampleIsComparedInOtherBlocks(t *testing.T) {
	const samples = 30
	j := judgeOf(t, sluggish{asGPU{cpu.New(cpu.Config{})}}, finelyDivided(t), fineSize)
	compared, all := map[int]bool{}, 0
	for range samples {
		var a answer
		must(t, errors.Join(j.checkers.sieve.run(j.bench), a.read(j.bench, j.bench.buffers[2], 0, fineElements)))
		for i, want := range a.want {
			if !math.IsNaN(want) {
				compared[i], all = true, all+1
			}
		}
	}
	// Each run has about a block for each of 132 SMs, which leaves 3 % untouched by all.
	if all < 120*samples || all > 144*samples || len(compared) < 0.93*fineElements {
		t.Errorf("%d runs computed %d elements, of which %d differ", samples, all, len(compared))
	}
}

func TestAFaultIsFoundThoughTheReferenceIsRunInPart(t *testing.T) {
	const large = 0x7f000000
	for name, c := range map[string]struct {
		spoil        func(l trial)
		want         string
		mostLaunches int
	}{
		"none":               {func(trial) {}, "accepted", 99},
		"one element always": {func(l trial) { l.overwrite(l.c, large) }, "gets 1 of the 1,200", 1},
		"one element unwritten, once": {func(l trial) {
			if l.number == 2 {
				l.overwrite(l.c, explain.Poison)
			}
		}, "never writes 1 of the 1,200", 3},
		"a fifth, once": {func(l trial) {
			if l.number == 2 {
				*l.failure = l.judge.device.Fill(l.c, large, fineElements/5)
			}
		}, "gets 240 of the 1,200", 3},
		"one element of the fastest": {func(l trial) {
			if l.number == 2 {
				l.overwrite(l.c, large)
				l.timing.US--
			}
		}, "gets 1 of the 1,200", 99},
	} {
		j := judgeOf(t, sluggish{asGPU{cpu.New(cpu.Config{})}}, finelyDivided(t), fineSize)
		entered := &interfered{Module: loadTyped(t, j), judge: j, after: c.spoil}
		_, err := j.Entry(entered, typedCall(j, "f32"), quiet)
		if wantText(t, name, toldOf(t, j, err), c.want); entered.launches > c.mostLaunches {
			t.Errorf("%s took %d launches", name, entered.launches)
		}
	}
}

func TestALargeProductIsCheckedInPart(t *testing.T) {
	t.Run("gpu", func(t *testing.T) {
		j := judgeOn(t, openGPU(t), "matmul", "4096")
		if j.checkers.sieve == nil {
			t.Fatal("the reference is run in full")
		}
		for name, by := range map[string]code{"in part": j.checkers, "in full": j.auditors} {
			for range 2 {
				start := time.Now()
				found, err := j.bench.checkOnDevice(by, newSample(false))
				if t.Logf("a check %s (share %.3f) takes %s", name, j.checkers.sieve.share, time.Since(start)); found == (flags{}) || err != nil {
					t.Errorf("poison passes a check %s: %v", name, err)
				}
			}
		}
	})
}
