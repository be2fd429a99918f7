package author

import (
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

// Outcome is what a check found. It is printed by --json, so fields may be added but never changed.
type Outcome struct {
	Passed    bool          `json:"passed"`
	Challenge string        `json:"challenge"`
	Version   string        `json:"challenge_version,omitempty"`
	Device    report.Device `json:"device,omitzero"`
	// Size is the one at which house solutions were timed and probes tried.
	Size string `json:"size,omitempty"`
	// Mistakes are those of the folder's files, which leave nothing to run.
	Mistakes challenge.Mistakes `json:"mistakes"`
	// Steps are named for a file of the folder, "baseline", or "probe " and the probe.
	Steps []report.Check `json:"checks"`
}

// Refused returns the outcome for a folder that has mistakes.
func Refused(name string, mistakes challenge.Mistakes) Outcome {
	return Outcome{Challenge: name, Mistakes: mistakes, Steps: []report.Check{}}
}

func passed(steps []report.Check) bool {
	return !slices.ContainsFunc(steps, func(s report.Check) bool { return s.Status == report.StatusFailed })
}
