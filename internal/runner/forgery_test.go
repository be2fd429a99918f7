package runner

import (
	"errors"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/report"
)

// A compiler that an entry had taken over could say anything to its parent.
func TestACompilerCannotGiveAVerdictOrATime(t *testing.T) {
	for _, said := range []string{
		`{"Timed": {"Median": 0.001, "Count": 101}}`,
		`{"Rejection": {"Verdict": "accepted"}}`,
		`{"Rejection": {}}`,
		`{"Clock": "stopped"}`,
		`{"verdict": "accepted", "time_us": 0.001}`,
	} {
		c := &child{role: roleCompiler, events: make(chan event)}
		go c.readEvents(strings.NewReader(said))
		w := watch{deadlines: DefaultLimits().deadlines(report.GPU), progress: orIgnore(nil)}
		_, err := expect(t.Context(), c, w, func(e event) *compiled { return e.Compiled })
		if _, verdict := errors.AsType[*report.Rejection](err); verdict || err == nil || !strings.Contains(err.Error(), "out of turn") {
			t.Errorf("%s gives %v", said, err)
		}
	}
}
