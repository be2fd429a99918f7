package contest

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// Yardstick is the first quiet time of a proof on a device model, to which all later ones are held.
type Yardstick struct {
	Device report.Device `json:"device"`
	Kernel string        `json:"kernel"`
	TimeUS float64       `json:"time_us"`
}

func (s *Settings) yardstick(w job.Worker) *Yardstick {
	if i := slices.IndexFunc(s.Yardsticks, func(y Yardstick) bool { return y.Device == w.Device && y.Kernel == w.Proof.Kernel }); i >= 0 {
		return &s.Yardsticks[i]
	}
	return nil
}

// welcome notes what is new about a worker, and reports whether anything was.
func (s *Settings) welcome(w job.Worker, present *fleet) (changed bool) {
	if !slices.Contains(s.Joined, w.Device) {
		s.Joined, changed = append(slices.Clone(s.Joined), w.Device), true
	}
	if w.Proof.TimeUS > 0 && !w.Proof.Noisy && s.yardstick(w) == nil {
		s.Yardsticks, changed = append(slices.Clone(s.Yardsticks), Yardstick{w.Device, w.Proof.Kernel, w.Proof.TimeUS}), true
	}
	// A competition that was tried out on the CPU device moves to the first GPU, unless somebody still judges on that.
	triedOut := s.Device.Modelled() && !w.Device.Modelled() && !s.DeviceChosen && !present.serve(s.Device)
	if s.Device == (report.Device{}) || triedOut {
		s.Device, changed = w.Device, true
	}
	return changed
}

// Admit decides whether a worker that has proven its device may judge, and if not returns job.Unfit. The note is for its operator.
func (c *Contest) Admit(ctx context.Context, w job.Worker) (note string, _ error) {
	r, err := c.presentRules(ctx)
	if err != nil {
		return "", err
	}
	if trial := r.Settings; trial.welcome(w, c.workers()) {
		err := c.change(ctx, func(tx Tx) error { return editSettings(ctx, tx, func(s *Settings) { s.welcome(w, c.workers()) }) })
		if err != nil {
			return "", err
		}
		if r, err = c.presentRules(ctx); err != nil {
			return "", err
		}
	}
	if y := r.yardstick(w); y != nil && w.Proof.TimeUS > 0 && math.Abs(w.Proof.TimeUS/y.TimeUS-1) > c.cfg.ProofTolerance {
		return "", job.Unfit(fmt.Sprintf("the house kernel took %s, and %s on the first %s of this competition: more than %.3g %% apart "+
			"(WARPCUP_PROOF_TOLERANCE). Look at the clocks, the toolkit and other users of the device with warpcup doctor; "+
			"if the first was the odd one, an organiser runs warpcup admin forget-proofs",
			report.FormatTime(w.Proof.TimeUS, w.Device.Modelled()), report.FormatTime(y.TimeUS, w.Device.Modelled()), w.Device.Name,
			100*c.cfg.ProofTolerance))
	}
	if !slices.Contains(r.devicesInUse(), w.Device) {
		note = fmt.Sprintf("the competition judges on %s, so %s gets no jobs until a round names it "+
			"or an organiser runs warpcup admin set device", r.Device.Name, w.Device.Name)
	}
	return note, nil
}

// ForgetProofs has the next proof of each device model set its yardstick anew.
func (c *Contest) ForgetProofs(ctx context.Context, caller Identity, reason string) error {
	return c.organise(ctx, caller, "forget proofs", orNone(reason), func(_ *view, tx Tx) (string, error) {
		return "all devices", editSettings(ctx, tx, func(s *Settings) { s.Yardsticks = nil })
	})
}
