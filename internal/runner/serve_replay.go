package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/sandbox"
)

func serveReplay(p *parent) (event, error) {
	r := <-p.requests
	switch {
	case r.Reorder != nil:
		return r.Reorder.serve()
	case r.Enlarge != nil:
		return r.Enlarge.serveEnlarge()
	case r.Census != nil:
		return r.Census.serveCensus()
	case r.Vet != nil:
		return r.Vet.serveVet()
	}
	work := r.Replay
	bufferBytes := work.Challenge.BufferBytes(work.Trials[0].Problem)
	if recording := work.Trials[0].Recording; recording != nil {
		bufferBytes += recording.ScratchBytes()
	}
	if room := cpu.Describe().MemoryBytes; bufferBytes > room {
		obstacle := fmt.Sprintf("the buffers do not fit its %s; try a smaller size", humanize.IBytes(uint64(room)))
		return event{Replayed: &replayed{Obstacle: obstacle}}, nil
	}
	if err := sandbox.LimitMemory(replayOwnBytes + replayCopies*bufferBytes); err != nil {
		return event{}, fmt.Errorf("limiting the replay's memory: %w", err)
	}

	outcome, err := work.run()
	if refusal, ok := errors.AsType[*report.Rejection](err); ok {
		obstacle, _, _ := strings.Cut(refusal.Error(), "; ")
		outcome, err = &replayed{Obstacle: obstacle, Line: refusal.Findings[0].Line}, nil
	}
	return event{Replayed: outcome}, err
}

// run returns a *report.Rejection where the CPU device refuses what the GPU took.
func (work *replayRequest) run() (*replayed, error) {
	var done, total int64
	d := cpu.New(cpu.Config{Search: &work.Search, Progress: func(blocks, of int64) {
		// The blocks that are counted later were cut short.
		if time.Now().Before(work.Search.Deadline) {
			done, total = blocks, of
		}
	}})
	image := work.image()
	read, err := work.Entry.With(image.PTX)
	if err != nil {
		return nil, err
	}
	call, err := work.Trials[0].bind(read, work.Challenge, d.Info().Limits)
	if err != nil {
		return nil, err
	}
	code, err := d.Load(image)
	if err != nil {
		return nil, err
	}

	doubts, err := judge.Replay(d, work.Challenge, work.Trials[0].Problem, work.Data, code, call)
	outcome := &replayed{Findings: doubts}
	const cure = "; warpcup judge --device cpu takes longer and checks more"
	switch rejection, rejected := errors.AsType[*report.Rejection](err); {
	case rejected && slices.Contains(faultVerdicts, rejection.Verdict):
		outcome.Findings = explain.TieToUnwritten(rejection.Findings)
	case errors.Is(err, cpu.ErrDeadline) && done == 0:
		outcome.Obstacle = "it ran out of time in the first blocks" + cure
	case errors.Is(err, cpu.ErrDeadline):
		outcome.Obstacle = fmt.Sprintf("it had time for %s of the %s blocks, and found no fault in those%s",
			humanize.Comma(done), humanize.Comma(total), cure)
	case err != nil:
		return nil, err
	}
	return outcome, nil
}

// limitMemory holds this process to what judging the largest of the trials takes.
func (work *entryRequest) limitMemory(trials ...trial) error {
	var most int64
	for _, t := range trials {
		most = max(most, judge.HostBytes(work.Challenge, t.Problem))
	}
	if err := sandbox.LimitMemory(replayOwnBytes + most); err != nil {
		return fmt.Errorf("limiting the replay's memory: %w", err)
	}
	return nil
}

// readyForCPU limits the memory, and reads the entry's code.
func (work *entryRequest) readyForCPU(trials ...trial) (*entry.Compiled, error) {
	if err := work.limitMemory(trials...); err != nil {
		return nil, err
	}
	return work.Entry.With(work.image().PTX)
}

// judgeOnCPU returns nil if the call is right at a small size.
func (work *entryRequest) judgeOnCPU(problem challenge.Problem, call entry.Call) error {
	d := cpu.New(cpu.Config{Budget: replayLoopBudget})
	module, err := d.Load(work.image())
	if err != nil {
		return err
	}
	j, err := judge.New(d, work.Challenge, problem)
	if err == nil {
		_, err = j.Entry(module, call, judge.Hooks{Progress: orIgnore(nil), Spare: cpu.New(cpu.Config{})})
	}
	return err
}
