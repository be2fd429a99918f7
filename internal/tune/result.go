package tune

import (
	"cmp"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// Result is the outcome of a search.
type Result struct {
	File      string        `json:"file"`
	Challenge string        `json:"challenge"`
	Size      string        `json:"size"`
	Device    report.Device `json:"device"`
	Modelled  bool          `json:"modelled"`
	// Best is nil where no configuration is right, and Line is its "// warpcup:" comment.
	Best *Trial `json:"best"`
	Line string `json:"line,omitempty"`
	// Configurations are in order of time, and then come those without one.
	Configurations []*Trial `json:"configurations"`
	Occupancy      *Choice  `json:"occupancy_choice,omitempty"`
	// Own is the file as it stands, where that is right and none of the configurations.
	Own *Trial `json:"own_configuration,omitempty"`
	// Exhaustive says that none was dropped on its first samples.
	Exhaustive bool     `json:"exhaustive"`
	Excluded   int      `json:"excluded"`
	Seconds    float64  `json:"seconds"`
	Notes      []string `json:"notes,omitempty"`
	// Report explains the first rejected configuration, where none is right.
	Report *report.Report `json:"report,omitempty"`
}

func (r *Result) conclude() {
	r.Best = fastest(r.Configurations, Timed)
	rank := func(t *Trial) (int, float64) {
		switch {
		case t == r.Best:
			return 0, 0
		case t.TimeUS != nil:
			return 1, *t.TimeUS
		case t.Status == Rejected:
			return 2, 0
		}
		return 3, 0
	}
	slices.SortStableFunc(r.Configurations, func(a, b *Trial) int {
		groupA, timeA := rank(a)
		groupB, timeB := rank(b)
		return cmp.Or(groupA-groupB, cmp.Compare(timeA, timeB))
	})
	if r.Best == nil {
		return
	}
	r.Line = r.Best.options.Comment()
	if r.OwnIsFaster() {
		r.Notes = append(r.Notes, "The file's own configuration is faster than all of these, so keep its line.")
	}
	if c := r.Occupancy; c != nil && c.Configuration != nil && c.Configuration.TimeUS != nil {
		c.Slower = *c.Configuration.TimeUS / *r.Best.TimeUS
	}
	if r.Best.report.Noisy {
		r.Notes = append(r.Notes, "The device was noisy, so the times may be too long; see what warpcup doctor says.")
	}
}

// OwnIsFaster reports whether the file as it stands beats the whole space.
func (r *Result) OwnIsFaster() bool { return r.Own != nil && *r.Own.TimeUS < *r.Best.TimeUS }

func configurations(count int) string { return english.Plural(count, "configuration", "") }

func (r *Result) count(status Status) (count int) {
	for _, t := range r.Configurations {
		if t.Status == status {
			count++
		}
	}
	return count
}

// WinningJob returns the job of the best configuration.
func (r *Result) WinningJob(job runner.Job) runner.Job {
	job.Entry.Options = r.Best.options
	return job
}
