package explain

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

// Output is a kernel's answer beside the reference's.
type Output struct {
	Array
	// Got is row-major, like Want, whatever the layout in which the kernel left it.
	Got challenge.Values
	// Scale is nil where the answer must be exact.
	Want, Scale []float64
	// An element is right when |got − want| ≤ Tolerance · epsilon · scale, by the epsilon and the least scale of Got's type.
	Tolerance float64

	// The rest is optional, and lets more causes be told.
	Spec   challenge.Buffer
	Layout challenge.Layout
	Inputs []Input
	Launch Launch
	// Spread says that the inputs' lines were scaled, which makes odd values of the right ones.
	Spread bool
	// Reference answers for other row-major inputs. It may stop short, and leave NaN in what it skips.
	Reference func(inputs []challenge.Values) (want, scale []float64)
}

// Diagnosis is what is wrong with an output. It is zero for a right one.
type Diagnosis struct {
	// Launch blames the block or the grid, and Others start with a cause where one is known.
	Launch, Others []report.Finding
	// Cause is that start.
	Cause []report.Finding
	Map   *report.Map
	// MayBeRange says that nothing rules out inputs too large or too small for the kernel's types.
	MayBeRange bool
	// NaN says that the kernel wrote one.
	NaN bool
}

// fate is what became of one element.
type fate uint8

const (
	right fate = iota
	unwritten
	notANumber
	infinite
	off
	fates
)

// wrongFate returns what became of an element that is not right. Poison is a NaN in all but an int.
func (o *Output) wrongFate(i int, got float64, poison uint64) fate {
	switch {
	case (math.IsNaN(got) || got == float64(Poison) && o.Got.Type == challenge.I32) && o.Got.Bits(i) == poison:
		return unwritten
	case got == 0 && o.Spec.StartsAtZero:
		return unwritten
	case math.IsNaN(got):
		return notANumber
	case math.IsInf(got, 0):
		return infinite
	}
	return off
}

func (o *Output) near(got, want, scale float64) bool { return o.margin().holds(got, want, scale) }

// margin is the error that is allowed for each unit of a scale, and the least that a scale counts as.
type margin struct{ share, leastScale float64 }

func (o *Output) margin() margin {
	return margin{o.Tolerance * o.Got.Type.Epsilon(), o.Got.Type.LeastNormal()}
}

func (m margin) holds(got, want, scale float64) bool {
	if scale < m.leastScale {
		scale = m.leastScale
	}
	return math.Abs(got-want) <= m.share*scale
}

func scaleAt(scale []float64, i int) float64 {
	if scale == nil {
		return 0
	}
	return scale[i]
}

// survey is a wrong output with the fate of each element.
type survey struct {
	Output
	fates   []fate
	tallies [fates]tally
	// worst is the element that is off by the most units.
	worst      int
	worstUnits float64
}

// Right reports whether every element is.
func (o Output) Right() bool { return o.firstWrong() == o.Got.Len() }

func (o *Output) firstWrong() int {
	m := o.margin()
	for from, piece := range o.pieces(0) {
		for i, got := range piece {
			if !m.holds(got, o.Want[from+i], scaleAt(o.Scale, from+i)) {
				return from + i
			}
		}
	}
	return o.Got.Len()
}

// pieces yields the elements from an index on as doubles, each piece with the index of its first.
func (o *Output) pieces(from int) iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		var room [512]float64
		for count := o.Got.Len(); from < count; from += len(room) {
			piece := room[:min(len(room), count-from)]
			if o.Got.Load(piece, from); !yield(from, piece) {
				return
			}
		}
	}
}

func (o *Output) survey() *survey {
	first := o.firstWrong()
	if first == o.Got.Len() {
		return nil
	}
	s := &survey{Output: *o, fates: make([]fate, o.Got.Len())}
	s.tallies[right].count = first
	m, epsilon, poison := o.margin(), o.Got.Type.Epsilon(), PoisonedElement(o.Got.Type)
	for from, piece := range o.pieces(first) {
		for at, got := range piece {
			i, f := from+at, right
			if !m.holds(got, o.Want[i], scaleAt(o.Scale, i)) {
				f = o.wrongFate(i, got, poison)
			}
			s.fates[i] = f
			s.tallies[f].add(i)
			if f == off && o.Scale != nil {
				if units := math.Abs(got-o.Want[i]) / max(o.Scale[i], m.leastScale) / epsilon; units > s.worstUnits {
					s.worst, s.worstUnits = i, units
				}
			}
		}
	}
	return s
}

// Diagnose compares the output, in time and memory that are linear in its size.
func (o Output) Diagnose() Diagnosis {
	s := o.survey()
	if s == nil {
		return Diagnosis{}
	}
	d := Diagnosis{Launch: o.Launch.WrongBlock(o.Array), Map: s.drawMap()}
	if d.Launch == nil {
		d.Launch = s.partOfEachTile()
	}
	if d.Launch != nil {
		d.Others = slices.Concat(s.neverWritten(""), s.mismatches(false))
		return d
	}

	cause := s.wrongValues()
	if cause == nil {
		cause = s.wrongRegion()
	}
	// Narrow operands lose range as well as bits, so they settle nothing.
	settled := cause != nil
	if !settled && s.tallies[off].count > 0 {
		cause = o.lowerPrecision()
	}
	mismatches := s.mismatches(!settled)
	d.Cause, d.NaN = cause, s.tallies[notANumber].count > 0
	d.MayBeRange = !settled && mismatches != nil && (d.NaN || s.variesWithScale())
	if advice, shapeAtFault := s.adviseOnCoverage(); shapeAtFault {
		d.Launch, d.Others = s.neverWritten(advice), slices.Concat(cause, mismatches)
	} else {
		d.Others = slices.Concat(cause, s.neverWritten(advice), mismatches)
	}
	return d
}

// wrongValues returns the first cause that accounts for what the kernel wrote.
func (s *survey) wrongValues() []report.Finding {
	if s.tallies[off].count < leastWitnesses {
		return nil
	}
	for _, cause := range []func() []report.Finding{
		s.zeros, s.addedToPoison, s.copied, s.storedTransposed, s.tilesTransposed, s.shifted, s.scaled, s.misread, s.termsMissed,
	} {
		if findings := cause(); findings != nil {
			return findings
		}
	}
	return nil
}

func (s *survey) neverWritten(advice string) []report.Finding {
	t := s.tallies[unwritten]
	if t.count == 0 {
		return nil
	}
	const stored = "; check that the result is stored, and the order of the parameters"
	missed, all := t.of(s.Array, s.Got.Len()), t.count == s.Got.Len()
	switch {
	case s.Spec.StartsAtZero:
		// A store of zero looks the same as none.
		if !slices.ContainsFunc(s.Got.Bytes, func(b byte) bool { return b != 0 }) {
			advice = stored
		}
		return blame(report.KindUnwritten, "the kernel leaves %s at the starting value of zero, first %s%s",
			missed, s.comparison(t.first), advice)
	case all:
		return blame(report.KindUnwritten, "the kernel never writes %s: it misses %s, first %s%s", s.Name, missed, s.element(t.first), stored)
	}
	return blame(report.KindUnwritten, "the kernel never writes %s, first %s%s", missed, s.element(t.first), advice)
}

// mismatches counts the elements that were written and are wrong. Its advice is a guess, for where no cause is known.
func (s *survey) mismatches(advise bool) (findings []report.Finding) {
	add := func(f fate, format, advice string, first func(int) string) {
		if t := s.tallies[f]; t.count > 0 {
			findings = append(findings, report.Errorf(report.KindMismatch, 0, format+"%s", t.of(s.Array, s.Got.Len()), first(t.first), advice))
		}
	}
	var onNaN, onInfinity, worst string
	if advise {
		onNaN = fmt.Sprintf("; %s starts out as NaN, and so does the memory around each buffer, "+
			"so look for a sum that adds to %[1]s before setting it, or for a read out of bounds", s.Name)
		if s.Spec.StartsAtZero {
			onNaN = "; the memory around each buffer is NaN, so look for a read out of bounds, or of a variable that was never set"
		}
		onInfinity = "; look for a division by zero, or a type with less range than " + s.Got.Type.C()
		if s.Got.Type == challenge.F16 {
			onInfinity = "; look for a division by zero, or a value on the way that is kept in half and passes 65,504"
		}
	}
	if s.Scale != nil {
		if s.tallies[off].count > 1 {
			worst = ", and the worst is " + s.comparison(s.worst)
		}
		worst += fmt.Sprintf(", off by %s units where %s are allowed", units(s.worstUnits), allowance(s.Tolerance))
	}
	if s.Spread {
		worst += " (this sample scales the inputs' rows and columns by powers of two)"
	}
	add(notANumber, "the kernel leaves NaN in %s, first %s", onNaN, s.element)
	add(infinite, "the kernel leaves an infinity in %s, first %s", onInfinity, s.comparison)
	add(off, "the kernel gets %s wrong; the first is %s", worst, s.comparison)
	return findings
}

func units(x float64) string {
	if x >= 1e9 {
		return fmt.Sprintf("%.3g", x)
	}
	return humanize.Comma(int64(math.Ceil(x)))
}

func allowance(tolerance float64) string {
	if tolerance < 1 {
		return fmt.Sprintf("%.2g", tolerance)
	}
	return humanize.Commaf(math.Round(tolerance*100) / 100)
}

func (o *Output) comparison(i int) string {
	digits := map[challenge.Type]int{challenge.F16: 4, challenge.F32: 7, challenge.F64: 16, challenge.I32: 10}[o.Got.Type]
	return fmt.Sprintf("%s = %.*g (expected %.*g)", o.element(i), digits, o.Got.At(i), digits, o.Want[i])
}

// spreadOver yields up to most different indices below count. The stride is a prime, so it meets every row and column alike.
func spreadOver(count, most int) iter.Seq[int] {
	const stride = 2654435761
	return func(yield func(int) bool) {
		for probe := range int64(min(count, most)) {
			if !yield(int(probe * stride % int64(count))) {
				return
			}
		}
	}
}
