package sweep

import (
	"fmt"

	"github.com/warpcup/warpcup/internal/stats"
)

// Comparison sets a series beside the first that has a time.
type Comparison struct {
	Series  string  `json:"series"`
	Against string  `json:"against"`
	SpeedUp float64 `json:"speedup"`
	// Significant is nil where a time is modelled, or the samples are too few to tell.
	Significant *bool `json:"significant"`

	modelled bool
}

// Compare fills the comparisons in, if all points are at one n. A series with other extents has another task, and gets none.
func (r *Result) Compare() {
	if len(r.Sizes()) != 1 {
		return
	}
	var first *Series
	for _, s := range r.Series {
		if len(s.Points) == 0 || s.Points[0].TimeUS == nil {
			continue
		} else if first == nil {
			first = s
			continue
		}
		if size, own := first.Points[0].Size, s.Points[0].Size; size != "" && own != "" && size != own {
			continue
		}
		c := Comparison{Series: s.Label(), Against: first.Label(), SpeedUp: *first.Points[0].TimeUS / *s.Points[0].TimeUS}
		if c.modelled = s.Timing == Modelled || first.Timing == Modelled; !c.modelled {
			c.Significant = differ(first.Points[0], s.Points[0])
		}
		r.Comparisons = append(r.Comparisons, c)
	}
}

// differ takes times that a board would tie as equal. It has the U test decide, or the intervals where a file has kept no samples.
func differ(a, b Point) *bool {
	const alpha = 0.05
	if *a.TimeUS > *b.TimeUS {
		a, b = b, a
	}
	apart := *b.TimeUS > stats.BandEdge(*a.TimeUS)
	if a.samples != nil && b.samples != nil && stats.Differ(a.samples, b.samples) < alpha {
		return &apart
	}
	if min(a.Samples, b.Samples) < stats.MinSamples || a.Interval == nil || b.Interval == nil {
		return nil
	}
	return new(apart && a.Interval[1] < b.Interval[0])
}

func (c Comparison) text() string {
	speedUp := fmt.Sprintf("%.3g×", c.SpeedUp)
	if c.SpeedUp >= 100 {
		speedUp = fmt.Sprintf("%.0f×", c.SpeedUp)
	}
	switch {
	case c.modelled:
		return speedUp + ", modelled"
	case c.Significant == nil:
		return speedUp + ", too few samples to tell"
	case *c.Significant:
		return speedUp + ", significant"
	}
	return speedUp + ", not significant"
}

// speedUp words a series' comparison, or returns "" if it has none.
func (r *Result) speedUp(s *Series) string {
	for _, c := range r.Comparisons {
		if c.Series == s.Label() {
			return c.text()
		} else if c.Against == s.Label() {
			return "1×"
		}
	}
	return ""
}
