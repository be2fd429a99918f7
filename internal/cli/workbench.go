package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// workbench is a runner on this machine, with what the flags of judge and its kin say.
type workbench struct {
	*runner.Runner
	*judgeFlags
	cmd      *cobra.Command
	settings settings
	catalog  challenge.Catalog
	progress *progress
	// sources has each file that was read, by its path.
	sources map[string]source
}

type source struct {
	name string
	data []byte
}

// openWorkbench reads the files before it looks for a device. The caller closes it.
func (f *judgeFlags) openWorkbench(cmd *cobra.Command, paths ...string) (_ *workbench, err error) {
	w := &workbench{judgeFlags: f, cmd: cmd, progress: newProgress(cmd.ErrOrStderr()), sources: map[string]source{}}
	if w.settings, err = f.settings(); err != nil {
		return nil, err
	}
	if w.catalog, err = f.catalog(); err != nil {
		return nil, err
	}
	if err = f.data.check(paths); err != nil {
		return nil, err
	}
	for _, path := range paths {
		var s source
		if s.name, s.data, err = readSource(cmd.Context(), cmd.InOrStdin(), path, w.settings.MaxSourceBytes); err != nil {
			return nil, err
		}
		w.sources[path] = s
	}
	w.Runner, err = f.open(cmd, w.settings)
	return w, err
}

func (w *workbench) close() {
	w.progress.clear()
	_ = w.Close()
}

// job returns that of a file, or the report which refuses it.
func (w *workbench) job(path string) (job runner.Job, refused *report.Report, err error) {
	s := w.sources[path]
	job.Entry, job.Challenge, err = entry.Read(s.name, s.data, w.options, w.catalog, w.settings.MaxSourceBytes)
	if rejection, ok := errors.AsType[*report.Rejection](err); ok {
		refused = new(w.NewReport(job.Entry.File))
		refused.Challenge = cmp.Or(job.Entry.Options.Challenge, w.options.Challenge, challenge.Default)
		refused.Reject(rejection)
		if named := job.Entry.Options.Challenge; named != "" && w.catalog.Find(named) == nil {
			hint := report.Warningf(report.KindOption, 0,
				"for a challenge of your own, give --challenge FOLDER; for one that a competition has added, use warpcup submit --test")
			refused.Findings = append(refused.Findings, hint)
		}
		return job, refused, nil
	}
	return job, nil, w.complete(&job)
}

// complete gives a job of some challenge its size and its data, and makes the challenge ready.
func (w *workbench) complete(job *runner.Job) (err error) {
	if job.Size, err = w.sizeOf(job.Challenge, w.Runner); err != nil {
		return err
	}
	if err = w.giveData(job); err != nil || job.Challenge.ReferencePTX != "" {
		return err
	}
	if err := w.Install(w.cmd.Context(), w.progress.show); err != nil {
		return err
	}
	if job.Challenge, err = w.Ready(w.cmd.Context(), job.Challenge); err != nil {
		return unusable{w.options.Challenge, err}
	}
	return nil
}

// timedSize is the size at which a job is timed.
func (w *workbench) timedSize(job runner.Job) challenge.Size {
	if job.Size != nil {
		return job.Size
	}
	return job.Challenge.RankedOn(w.Device().Kind)
}

// install fetches a toolkit with a progress bar, where the job needs one and a study would fetch it in silence.
func (w *workbench) install(job runner.Job) error {
	if job.Entry.Language == entry.PTX {
		return nil
	}
	return w.Install(w.cmd.Context(), w.progress.show)
}

// judge returns the job's report, and saves the buffers that --output names. Saving alone takes no check away.
func (w *workbench) judge(job runner.Job) (report.Report, error) {
	if w.data.inputs != nil || w.data.outputs == nil {
		return w.judgeAndSave(job)
	}
	r, err := w.Judge(w.cmd.Context(), w.withoutOutputs(job), w.progress.show)
	if job.Profile = false; err == nil {
		_, err = w.judgeAndSave(job)
	}
	return r, err
}

func (w *workbench) judgeAndSave(job runner.Job) (report.Report, error) {
	delivered := map[string]challenge.Values{}
	job.Deliver = func(name string, values challenge.Values) { delivered[name] = values }
	r, err := w.Judge(w.cmd.Context(), job, w.progress.show)
	if w.progress.clear(); err != nil {
		return r, err
	}
	return r, w.saveOutputs(job, delivered)
}

// toolFor returns the path of a program of NVIDIA's that a flag needs, or an error with the cure.
func (w *workbench) toolFor(flag, name, cure string) (string, error) {
	tools, _ := w.Toolkit()
	path, found := tools.Tool(name)
	if !found {
		return "", fmt.Errorf("%s needs %s, which is neither in the toolkit nor on PATH; %s", flag, name, cure)
	}
	return path, nil
}

// conclude prints a report, and returns errRejected unless it is accepted.
func (w *workbench) conclude(r *report.Report) (err error) {
	if w.progress.clear(); w.asJSON {
		err = printJSON(w.cmd.OutOrStdout(), r)
	} else {
		printReport(w.cmd.OutOrStdout(), r)
	}
	if err == nil && r.Verdict != report.Accepted {
		return errRejected
	}
	return err
}
