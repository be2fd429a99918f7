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
	Steps    []Step             `json:"checks"`
}

// Status is how a step went. Only Failed fails the check.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Skipped Status = "skipped"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Step is one thing that was checked.
type Step struct {
	// Name is a file of the folder, "baseline", or "probe " and the probe.
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Cure   string `json:"cure,omitempty"`
	// Report is the judge's, where it gave one.
	Report *report.Report `json:"report,omitempty"`
}

// Refused returns the outcome for a folder that has mistakes.
func Refused(name string, mistakes challenge.Mistakes) Outcome {
	return Outcome{Challenge: name, Mistakes: mistakes, Steps: []Step{}}
}

func passed(steps []Step) bool {
	return !slices.ContainsFunc(steps, func(s Step) bool { return s.Status == Failed })
}
