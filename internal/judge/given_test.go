package judge

import (
	"math"
	"testing"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/report"
)

// giveProduct has a study of a product of 2 rows and 1 column run on data that gives 10 and 320.
func giveProduct(j *Judge, wanted ...string) {
	a, b := make([]float32, 2*k), make([]float32, k)
	a[0], a[k], a[k+1], b[0], b[1] = 1, 2, 3, 10, 100
	j.Give(&challenge.Data{Inputs: map[string]challenge.Values{"A": challenge.Floats(a), "B": challenge.Floats(b)}, Wanted: wanted})
}

func TestAUsersDataIsWhatRunsAndComesBack(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d device.Device) {
		j, run := study(t, d, 2, 1)
		giveProduct(j, "C")
		var got []float64
		quiet.Deliver = func(_ string, c challenge.Values) { got = []float64{c.At(0), c.At(1)} }
		defer func() { quiet.Deliver = nil }()
		if _, err := run(func(trial) {}); err != nil || got[0] != 10 || got[1] != 320 {
			t.Errorf("C is %v, %v", got, err)
		}
		if _, err := run(func(l trial) { l.overwrite(l.c, math.Float32bits(11)) }); kindOf(err) != report.KindMismatch || got[0] != 11 {
			t.Errorf("a wrong C is %v, %v", got, err)
		}
	})
}

func TestAUsersDataIsCheckedWholeWhereAStudyWouldUseBands(t *testing.T) {
	j, run := study(t, cramped{asGPU{cpu.New(cpu.Config{})}, 100}, 2, 1)
	if j.bandRows != 1 {
		t.Fatalf("a band has %d rows", j.bandRows)
	}
	giveProduct(j)
	if _, err := run(func(trial) {}); err != nil {
		t.Errorf("a right kernel gets %v", err)
	}
	if _, err := run(func(l trial) { l.overwrite(l.c+4, math.Float32bits(321)) }); kindOf(err) != report.KindMismatch {
		t.Errorf("a wrong last row gets %v", err)
	}
}
