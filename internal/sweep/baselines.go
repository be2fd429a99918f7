package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/judge"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// Baselines are the names that start with @.
var Baselines = []string{"@cpu", "@cublas", "@cublas-tensor", "@cub", "@copy", "@house"}

// Baseline returns the contenders of that name for a job's challenge and data. The built-in challenges give cuBLAS's tolerances.
func Baseline(name string, job runner.Job, builtIn challenge.Catalog) ([]*Contender, error) {
	c := job.Challenge
	one := &Contender{Series: &Series{Name: name}, job: runner.Job{Challenge: c, Data: job.Data}}
	switch name {
	case "@cpu":
		if c.Serial == "" {
			return nil, fmt.Errorf("%s has no %s for @cpu", c.Name, challenge.SerialFile)
		}
		one.onHost, one.measure = true, func(ctx context.Context, s Study, job runner.Job) (report.Report, error) { return s.Serial(ctx, job) }
	case "@copy":
		one.measure = vendor(challenge.Baseline{Library: challenge.PlainCopy}, c)
	case "@cublas", "@cublas-tensor":
		precision, err := productLike(c, name == "@cublas-tensor", builtIn)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		one.measure = vendor(*precision.Baseline, precision)
	case "@cub":
		if !c.Baseline.FromSource() {
			return nil, fmt.Errorf("@cub is not for %s; choose %s with --challenge", c.Name, having(builtIn, (*challenge.Baseline).FromSource))
		}
		library := runner.BaselineJob(*c)
		library.Data = job.Data
		one = Entry(name, library)
	case "@house":
		return house(one.job)
	default:
		return nil, fmt.Errorf("there is no baseline %s; choose from %s", name, strings.Join(Baselines, " "))
	}
	return []*Contender{one}, nil
}

// vendor holds a routine to the tolerance of the challenge that has its precision.
func vendor(b challenge.Baseline, precision *challenge.Challenge) func(context.Context, Study, runner.Job) (report.Report, error) {
	return func(ctx context.Context, s Study, job runner.Job) (report.Report, error) {
		size := slices.Clone(precision.Ranked)
		for i := range size {
			size[i].Value = job.Size[i].Value
		}
		problem, err := precision.At(size)
		if err != nil {
			return report.Report{}, err
		}
		return s.Vendor(ctx, job, b, problem.Tolerance, judge.Thorough)
	}
}

// productLike returns the challenge whose baseline is the routine for c's type, with or without the tensor cores' lower precision.
func productLike(c *challenge.Challenge, tensor bool, builtIn challenge.Catalog) (*challenge.Challenge, error) {
	if !c.Baseline.IsCuBLAS() {
		return nil, fmt.Errorf("%s is no matrix product; choose %s with --challenge", c.Name, having(builtIn, (*challenge.Baseline).IsCuBLAS))
	}
	routine := c.Baseline.Routine
	switch t := c.Buffers[0].Type; {
	case t == challenge.F32 && tensor:
		routine = "sgemm_tf32"
	case t == challenge.F32:
		routine = "sgemm"
	case t == challenge.F64 && tensor:
		return nil, errors.New("cuBLAS has no lower precision for doubles, and @cublas uses the tensor cores for them where the GPU can")
	}
	candidates := append(challenge.Catalog{c}, builtIn...)
	hasIt := func(c *challenge.Challenge) bool { return c.Baseline.IsCuBLAS() && c.Baseline.Routine == routine }
	return candidates[slices.IndexFunc(candidates, hasIt)], nil
}

func having(catalog challenge.Catalog, suits func(*challenge.Baseline) bool) string {
	var names []string
	for _, c := range catalog {
		if suits(c.Baseline) {
			names = append(names, c.Name)
		}
	}
	return "one of " + strings.Join(names, ", ")
}

func house(job runner.Job) (contenders []*Contender, err error) {
	c := job.Challenge
	options := entry.Options{Challenge: c.Name}
	for _, file := range c.House {
		job.Entry, _, err = entry.Read(file.Path, []byte(file.Text), options, challenge.Catalog{c}, entry.DefaultMaxBytes)
		if err != nil {
			return nil, fmt.Errorf("%s of %s: %w", file.Path, c.Name, err)
		}
		one := Entry("@house "+file.Stem(), job)
		one.house, contenders = true, append(contenders, one)
	}
	if contenders == nil {
		return nil, fmt.Errorf("%s has no house kernel for @house", c.Name)
	}
	return contenders, nil
}
