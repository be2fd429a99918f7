package report

// Status is how a check of a machine or a challenge came out.
type Status string

// The statuses. With a warning the thing is still fit for a competition.
const (
	StatusOK      Status = "ok"
	StatusSkipped Status = "skipped"
	StatusWarning Status = "warning"
	StatusFailed  Status = "failed"
)

// Check is one line of a diagnosis.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Cure   string `json:"cure,omitempty"`
	// Report is the judge's, where it gave one.
	Report *Report `json:"report,omitempty"`
}

// Passed returns a check that is OK.
func Passed(name, detail string) Check { return Check{Name: name, Status: StatusOK, Detail: detail} }

// Warned returns a check with a warning.
func Warned(name, detail, cure string) Check {
	return Check{Name: name, Status: StatusWarning, Detail: detail, Cure: cure}
}

// Failed returns a check that has failed.
func Failed(name, detail, cure string) Check {
	return Check{Name: name, Status: StatusFailed, Detail: detail, Cure: cure}
}
