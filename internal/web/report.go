package web

import (
	"slices"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/web/listing"
)

type reportView struct {
	contest.Details
	// Source is nil where it is withheld.
	Source *listing.Listing
	Acts   *actsView
}

func (v *visit) details() (contest.Details, error) {
	id, err := pathID[job.ID](v, "id")
	if err != nil {
		return contest.Details{}, err
	}
	return v.contest.Details(v.ctx, v.caller, id)
}

func reportPage(v *visit) (page, error) {
	d, err := v.details()
	if err != nil {
		return page{}, err
	}
	view := reportView{Details: d}
	var findings []report.Finding
	if d.Report != nil {
		findings = d.Report.Findings
	}
	if d.Entry != nil {
		view.Source = listing.New(d.Entry.Source, d.Entry.Language, findings...)
	}
	if v.me.Organises {
		view.Acts = v.offer(v.path(), v.submissionActs(d.Submission))
	}
	return page{"report", view}, nil
}

// Steps are the way to a verdict, with the present one marked.
func (r reportView) Steps() []choice {
	steps := []choice{{Label: "Queued"}, {Label: "Compiling"}, {Label: "Running"}, {Label: "Checking"}}
	now := 0
	if r.Progress != nil {
		switch r.Progress.Stage {
		case report.Waiting, report.Running:
			now = 2
		case report.Checking, report.Replaying:
			now = 3
		default:
			now = 1
		}
	}
	steps[now].Current = true
	return steps
}

// Facts leaves out those that have a place of their own on the page.
func (r reportView) Facts() []report.Fact {
	apart := []string{"Time", "Rate", "Baseline", "Resources"}
	return slices.DeleteFunc(r.Report.Facts(), func(f report.Fact) bool { return slices.Contains(apart, f.Label) })
}

// AccessColumns head the tables of a profile.
func (reportView) AccessColumns() []string { return report.AccessColumns }

func downloadSource(v *visit) error {
	d, err := v.details()
	if err != nil {
		return err
	} else if d.Entry == nil {
		return contest.Forbidden(d.Withheld)
	}
	return v.attach(d.File, "text/plain", d.Entry.Source)
}

func downloadPTX(v *visit) error {
	d, err := v.details()
	switch {
	case err != nil:
		return err
	case d.Entry == nil:
		return contest.Forbidden(d.Withheld)
	case d.Report == nil || d.Report.PTX == "":
		return contest.Missing("this submission has no PTX")
	}
	return v.attach(stem(d.File)+".ptx", "text/plain", d.Report.PTX)
}
