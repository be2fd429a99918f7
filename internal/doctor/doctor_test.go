package doctor

import (
	"errors"
	"fmt"
	"testing"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/sandbox"
)

func TestTheDriverFailsOnlyWhenItIsThereAndBroken(t *testing.T) {
	gpu := device.Info{Device: report.Device{Kind: report.GPU}, DriverCUDA: 13000, DriverRelease: "580.95.05"}
	for want, noGPU := range map[report.Status]error{
		report.StatusOK: nil, report.StatusWarning: runner.ErrNoGPU, report.StatusFailed: fmt.Errorf("%w: mismatch", runner.ErrDriver),
	} {
		got := deviceChecks([]device.Info{gpu}, noGPU)[0]
		if ok := want == report.StatusOK; got.Status != want || (got.Cure == "") != ok || ok && got.Detail != "580.95.05 (CUDA 13.0)" {
			t.Errorf("%v: %+v", noGPU, got)
		}
	}
}

func TestAMissingLayerIsShownWithItsReasonAndCure(t *testing.T) {
	got := layerChecks([]sandbox.Offer{{Layer: sandbox.Landlock, Missing: errors.New("too\nold"), Cure: "update"}})
	if want := (report.Warned("sandbox: Landlock", "too old", "update")); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v", got)
	}
}

func TestAHostIsNoisyWithNoCoreToSpare(t *testing.T) {
	for _, c := range []struct {
		cores int
		load  float64
		want  int
	}{{16, 3, 0}, {2, 0.9, 0}, {1, 0, 1}, {4, 3.5, 1}} {
		if got := hostTroubles(c.cores, c.load); len(got) != c.want {
			t.Errorf("a load of %g on %d cores: %v", c.load, c.cores, got)
		}
	}
}
