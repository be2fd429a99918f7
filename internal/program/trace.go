package program

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/warpcup/warpcup/internal/timeline"
)

// cuptiSetting names CUPTI's library for a program that is built with Order.Traced.
const cuptiSetting = "WARPCUP_CUPTI"

// Trace is Run for a program that was built with Order.Traced, and also returns what it did.
func (p *Program) Trace(ctx context.Context, c Call) (t timeline.Timeline, status int, err error) {
	file, err := os.CreateTemp(p.scratch, "timeline")
	if err != nil {
		return t, 0, err
	}
	defer file.Close()
	path, err := filepath.Abs(file.Name())
	if err != nil {
		return t, 0, err
	}
	c.Environment = append(c.Environment, timeline.Setting+"="+path, cuptiSetting+"="+cmp.Or(os.Getenv(cuptiSetting), p.cupti))
	if status, err = p.Run(ctx, c); err == nil {
		t, err = timeline.Read(file)
	}
	return t, status, cmp.Or(ctx.Err(), err)
}
