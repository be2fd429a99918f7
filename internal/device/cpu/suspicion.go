package cpu

import (
	"slices"

	"github.com/warpcup/warpcup/internal/report"
)

// maxSuspicions is how many lines are doubted in one plan, and how many give clues.
const maxSuspicions = 3

// suspicions is the findings that do not stop a launch, as device.Timing has them.
type suspicions struct {
	doubts, clues []report.Finding
	// races is empty unless the launch is a program's.
	races []report.Finding
}

func (s *suspicions) add(other suspicions) {
	s.doubts, s.clues = withNew(s.doubts, other.doubts...), withNew(s.clues, other.clues...)
	if len(s.races) == 0 {
		s.races = other.races
	}
}

func withNew(known []report.Finding, more ...report.Finding) []report.Finding {
	for _, f := range more {
		told := slices.ContainsFunc(known, func(other report.Finding) bool { return other.Kind == f.Kind && other.Line == f.Line })
		if f.Severity = report.Warning; !told && len(known) < maxSuspicions {
			known = append(known, f)
		}
	}
	return known
}

// doubt passes on a warning, which is an error if the output is wrong.
func (m *machine) doubt(f report.Finding) { m.batch.doubts = withNew(m.batch.doubts, f) }

// clue passes on a finding that is told only if the output is wrong.
func (m *machine) clue(f report.Finding) { m.batch.clues = withNew(m.batch.clues, f) }
