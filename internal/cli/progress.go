package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/warpcup/warpcup/internal/report"
)

// progress shows a bar for each stage on a terminal, and a line for each elsewhere.
type progress struct {
	w    io.Writer
	last report.Progress
	bar  *progressbar.ProgressBar
}

func newProgress(w io.Writer) *progress { return &progress{w: w} }

func (p *progress) show(now report.Progress) {
	last := p.last
	p.last = now
	if !isTerminal(p.w) {
		if now.Stage != last.Stage {
			fmt.Fprintf(p.w, "%s...\n", now.Stage)
		}
		return
	}
	if now.Stage != last.Stage || now.Total != last.Total {
		p.clear()
		p.bar = newBar(p.w, now)
	}
	_ = p.bar.Set64(now.Done)
}

func newBar(w io.Writer, stage report.Progress) *progressbar.ProgressBar {
	const spinner = -1
	total := stage.Total
	if total == 0 {
		total = spinner
	}
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetDescription(string(stage.Stage)),
		progressbar.OptionSetWidth(30),
		progressbar.OptionThrottle(50*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetSpinnerChangeInterval(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar = nil
	}
}

// interrupt clears the bar, and has the next progress draw it anew.
func (p *progress) interrupt() {
	p.clear()
	p.last = report.Progress{}
}
