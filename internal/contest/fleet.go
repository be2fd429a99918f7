package contest

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

// fleetLife is how long a server that does not lead believes the last list of workers.
const fleetLife = 5 * time.Second

// fleet is the workers at one moment. It is never changed.
type fleet struct {
	workers []job.Worker
	served  map[report.Device]bool
	at      time.Time
}

func (f *fleet) serve(device report.Device) bool {
	return f.served[device] || device == report.Device{} && len(f.served) > 0
}

// Muster takes the list of all workers. The queue calls it at each change of state, and else every second or so.
func (c *Contest) Muster(workers []job.Worker) {
	f := &fleet{workers: workers, served: map[report.Device]bool{}, at: time.Now()}
	for _, w := range workers {
		if w.State.Serves() {
			f.served[w.Device] = true
		}
	}
	before := c.workers()
	c.fleet.Store(f)
	// A server that does not lead may never have heard how some jobs ended.
	if len(workers) == 0 && len(before.workers) > 0 {
		c.live.forgetProgress()
	} else if !maps.Equal(before.served, f.served) {
		c.live.nudge()
	}
}

// workers has no time where no server is known to lead.
func (c *Contest) workers() *fleet {
	if f := c.fleet.Load(); f != nil && (c.Leads() || time.Since(f.at) < fleetLife) {
		return f
	}
	return &fleet{}
}

// ShareWorkers tells the other servers of the workers, until ctx ends.
func (l *Lead) ShareWorkers(ctx context.Context) {
	l.everyTick(ctx, "", func() error {
		workers := append([]job.Worker{}, l.workers().workers...)
		l.cfg.Tell(Event{Workers: &workers})
		return nil
	})
}

// Yardstick is the first quiet time of a proof on a device model, to which all later ones are held.
type Yardstick struct {
	Device report.Device `json:"device"`
	Kernel string        `json:"kernel"`
	TimeUS float64       `json:"time_us"`
	Worker string        `json:"worker"`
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
		s.Yardsticks, changed = append(slices.Clone(s.Yardsticks), Yardstick{w.Device, w.Proof.Kernel, w.Proof.TimeUS, w.String()}), true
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

// NewWorkerToken makes a token with which any number of workers may join. Its label is the name, in the letters that a subject allows.
func (c *Contest) NewWorkerToken(ctx context.Context, caller Identity, name string) (s Secret, err error) {
	err = c.organise(ctx, caller, "issue token", noReason, func(_ *view, tx Tx) (string, error) {
		words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
		if len(words) == 0 {
			return "", Refusal("name the machine or the cluster in letters and digits, such as lab-h100")
		}
		s, err = c.issue(ctx, tx, Token{Kind: WorkerToken, Label: strings.Join(words, "-")}, 0)
		return fmt.Sprintf("worker %d %s", s.ID, quote(s.Label)), err
	})
	return s, err
}

// WorkerName returns the name of a worker's token, or else job.Refusal.
func (c *Contest) WorkerName(ctx context.Context, secret string) (string, error) {
	t, err := c.CheckToken(ctx, WorkerToken, secret)
	if Refused(err) {
		return "", job.Refusal(err.Error())
	}
	return t.Label, err
}
