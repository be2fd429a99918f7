package hostcode

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/report"
)

// maxWarnings is how many a program is told. Errors are told however many there are.
const maxWarnings = 20

// topic is what is told only once, however often a loop comes to it.
type topic struct {
	file string
	line int
	kind report.Kind
	// severity keeps a warning from hiding an error.
	severity report.Severity
}

// teller is what a program has been told.
type teller struct {
	told            map[topic]bool
	warnings, races int
	// labelled says that the times have been called modelled.
	labelled bool
}

func (e *executor) tell(f device.Finding) {
	about := topic{f.File, f.Line, f.Kind, f.Severity}
	if e.told[about] || f.Severity == report.Warning && e.warnings == maxWarnings {
		return
	}
	if e.told[about] = true; f.Severity == report.Warning {
		e.warnings++
	} else if f.Kind == report.KindRace {
		e.races++
	}
	fmt.Fprintln(e.Log, f.Text(cmp.Or(f.File, "warpcup")))
}

// tellHost tells a finding at the line of the host's code that made the current call.
func (e *executor) tellHost(f report.Finding) {
	at := e.Lines().find(e.session.stack)
	f.Line = at.Line
	e.tell(device.Finding{File: at.File, Finding: f})
}

// refused tells why a call failed, where there is more to say than its code does.
func (e *executor) refused(r *refusal) {
	if r.why == "" {
		return
	}
	w := r.code.wording()
	f := report.Warningf(r.kind, 0, "%s failed with %s (%s): %s", r.what, w.name, w.text, r.why)
	if strings.HasPrefix(r.what, "the launch") {
		f.Severity = report.Error
	}
	e.tellHost(f)
}
