package worker

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

const (
	// proofKernel is bound by arithmetic and shared memory, so its time follows the clock.
	proofKernel = "house/tiled.cu"
	// modelledProofSize is small, since a model's time says nothing about the machine.
	modelledProofSize = "64"
	// proofTries lets a passing disturbance go by.
	proofTries = 3
)

// HouseProof returns a Worker's Prove, which judges a house kernel of the built-in challenges. It must not be called twice at once.
func HouseProof(judge Judge, device report.Device, builtIn challenge.Catalog) (func(context.Context) (job.Proof, error), error) {
	ch := builtIn.Find(challenge.Default)
	file := ch.House[slices.IndexFunc(ch.House, func(f challenge.File) bool { return f.Path == proofKernel })]
	e, _, err := entry.Read(file.Path, []byte(file.Text), entry.Options{Challenge: ch.Name}, builtIn, entry.DefaultMaxBytes)
	work := runner.Job{Entry: e, Challenge: ch, Size: ch.Ranked, Build: &runner.Build{}}
	if err == nil && device.Modelled() {
		work.Size, err = ch.Ranked.With(modelledProofSize)
	}
	kernel := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, file.Text, ch.Version, work.Size, report.Protocol)))
	return func(ctx context.Context) (job.Proof, error) {
		r, err := quietReport(ctx, judge, work)
		if err != nil || r.Verdict != report.Accepted {
			// The fault may have been the compiler's, which a build would keep.
			work.Build = &runner.Build{}
		}
		switch {
		case err != nil:
			return job.Proof{}, fmt.Errorf("the house kernel could not be judged: %w", err)
		case r.Verdict != report.Accepted && len(r.Findings) > 0:
			return job.Proof{}, fmt.Errorf("the house kernel, which is right, got the verdict %s: %s", r.Verdict, r.Findings[0].Message)
		case r.Verdict != report.Accepted:
			return job.Proof{}, fmt.Errorf("the house kernel, which is right, got the verdict %s", r.Verdict)
		}
		return job.Proof{Kernel: kernel, TimeUS: *r.TimeUS, Noisy: r.Noisy}, nil
	}, err
}

// proveSince returns once the server has passed a proof that began after a time. A wrong answer gets no second try.
func (w *Worker) proveSince(ctx context.Context, t time.Time) (err error) {
	w.proving.Lock()
	defer w.proving.Unlock()
	if w.proven.After(t) {
		return nil
	}
	for range proofTries {
		began := time.Now()
		proof, failure := w.Prove(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if failure != nil {
			return job.Unfit(failure.Error())
		}
		var note string
		note, err = w.announce(ctx, job.Ready, proof, "")
		if _, unfit := errors.AsType[job.Unfit](err); unfit {
			continue
		} else if err != nil {
			return err
		}
		if w.proven.IsZero() {
			w.greet(proof, note)
		}
		w.proven = began
		break
	}
	return err
}

func (w *Worker) greet(p job.Proof, note string) {
	proof := "none"
	if p.TimeUS > 0 {
		proof = report.FormatTime(p.TimeUS, w.Self.Device.Modelled())
	}
	w.Log.Info("ready for jobs", "slot", w.Self.Slot, "device", w.Self.Device.Name, "proof", proof)
	if note != "" {
		w.Log.Warn(note, "slot", w.Self.Slot)
	}
}
