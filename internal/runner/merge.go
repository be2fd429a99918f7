package runner

import (
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/report"
)

const (
	aReplay     = "a replay on the CPU device"
	notRepeated = aReplay + " ran every block and met no fault; look for one that depends on the data or on timing"
)

// causes are the findings from a GPU that explain the wrong output by themselves.
var causes = []report.Kind{report.KindLaunch, report.KindTransposed, report.KindPrecision}

func isCause(f report.Finding) bool {
	return f.Severity == report.Error && slices.Contains(causes, f.Kind)
}

// hangs are the findings of a launch that does not end.
var hangs = []report.Kind{report.KindTimeLimit, report.KindDeadlock}

// mergeInto returns a GPU's findings with the replay's, causes before symptoms.
func (r replayed) mergeInto(verdict report.Verdict, fromGPU []report.Finding) []report.Finding {
	rest := slices.Clone(fromGPU)
	var found []report.Finding
	for _, f := range r.Findings {
		if slices.Contains(hangs, f.Kind) && verdict != report.TimeLimit {
			r.Obstacle, r.Line = "it was held up by a loop that ended on the GPU", f.Line
			continue
		}
		f.Severity, f.Message = report.Error, "in "+aReplay+", "+f.Message
		found, rest = append(found, f), withoutEchoes(rest, f)
	}

	switch {
	case len(found) > 0:
		symptoms := 0
		for symptoms < len(rest) && isCause(rest[symptoms]) {
			symptoms++
		}
		return slices.Insert(rest, symptoms, found...)
	case slices.ContainsFunc(rest, isCause):
		return rest
	case r.Obstacle != "":
		return append(rest, report.Warningf(report.KindReplay, r.Line, "%s could not check everything: %.300s", aReplay, r.Obstacle))
	case verdict != report.WrongAnswer:
		return append(rest, report.Warningf(report.KindReplay, 0, notRepeated))
	}
	return rest
}

// withoutEchoes drops what a GPU's findings say that a replay's says better.
func withoutEchoes(fromGPU []report.Finding, better report.Finding) (rest []report.Finding) {
	for _, f := range fromGPU {
		happened, advice, _ := strings.Cut(f.Message, "; ")
		named := element.FindStringSubmatch(f.Message)
		switch {
		case f.Kind == report.KindTimeLimit:
			// Its advice is a guess, but it alone names the limit.
			f.Message = happened
		case f.Kind == better.Kind && (named == nil || strings.Contains(better.Message, " "+named[1]+"[")):
			continue
		case strings.HasSuffix(better.Message, advice):
			f.Message = happened
		}
		rest = append(rest, f)
	}
	return rest
}
