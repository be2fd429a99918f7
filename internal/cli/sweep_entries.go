package cli

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/sweep"
)

func (f *sweepFlags) sweepEntries(cmd *cobra.Command, words []string, swept []int64, series [][]*sweep.Series) error {
	files := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return isCSV(word) || isBaseline(word) })
	w, err := f.openWorkbench(cmd, files...)
	if err != nil {
		return err
	}
	defer w.close()
	contenders := make([][]*sweep.Contender, len(words))
	var first runner.Job
	for i, word := range words {
		if !slices.Contains(files, word) {
			continue
		}
		job, refused, err := w.job(word)
		if refused != nil {
			return w.conclude(refused)
		} else if err = cmp.Or(err, w.install(job)); err != nil {
			return err
		}
		if contenders[i] = append(contenders[i], sweep.Entry(seriesName(word, job, files), job)); first.Challenge == nil {
			first = job
		}
	}
	if err := w.addBaselines(&first, words, contenders); err != nil {
		return err
	}
	for i, some := range contenders {
		for _, c := range some {
			series[i] = append(series[i], c.Series)
		}
	}
	sizes := sweep.Sizes{Swept: swept, Fixed: f.size}
	if first.Data != nil {
		sizes.Fixed = first.Size.String()
	}
	study := w.NewStudy()
	defer study.End()
	return sweep.Measure(cmd.Context(), study, slices.Concat(contenders...), sizes, w.settings.Limits.LaunchTime, w.progress.show)
}

// seriesName is the file's own name, or its path where another has that name too.
func seriesName(path string, job runner.Job, paths []string) string {
	if slices.ContainsFunc(paths, func(other string) bool { return other != path && filepath.Base(other) == filepath.Base(path) }) {
		return path
	}
	return job.Entry.File
}

// addBaselines takes the challenge of the first file's job, which it fills in where there is no file.
func (w *workbench) addBaselines(first *runner.Job, words []string, contenders [][]*sweep.Contender) error {
	builtIn, err := challenge.Load(challenges.Files)
	if err == nil && first.Challenge == nil {
		if first.Challenge, err = entry.FindChallenge(w.catalog, cmp.Or(w.options.Challenge, challenge.Default)); err == nil {
			err = w.complete(first)
		}
	}
	for i, word := range words {
		if name := strings.ToLower(word); err == nil && isBaseline(name) {
			contenders[i], err = sweep.Baseline(name, *first, builtIn)
			if err == nil && slices.Contains([]string{"@cpu", "@cub", "@house"}, name) {
				err = w.Install(w.cmd.Context(), w.progress.show)
			}
		}
	}
	return err
}
