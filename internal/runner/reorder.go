package runner

import (
	"context"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
)

// reorderReplays is the time for trying other orders, as a multiple of a replay's.
const reorderReplays = 3

// adviseOnOrder returns a finding if an entry that has failed is right when its sizes come in another order.
// It tries them on the CPU device, at the first test size whose values all differ. If anything goes wrong it says nothing.
func (a *attempt) adviseOnOrder(ctx context.Context) []report.Finding {
	distinct := slices.IndexFunc(a.Challenge.Tests, challenge.Size.AllDifferent)
	if distinct < 0 || a.trial().Problem.Size.AllEqual() || a.report.Verdict == report.TimeLimit {
		return nil
	}
	problem, err := a.Challenge.At(a.Challenge.Tests[distinct])
	if err != nil {
		return nil
	}
	f, onHost := a.Entry.HostFunction()
	given := a.Challenge.SizeOrder(f.Name)
	if !onHost {
		f, given = entry.HostFunction{Name: "the kernel"}, problem.Size.Names()
	}
	ctx, cancel := context.WithTimeout(ctx, reorderReplays*a.limits.ReplayTime)
	defer cancel()

	var trials []trial
	var tried [][]string
	for _, order := range ordersOf(given) {
		t := trial{Problem: problem}
		t.Problem.Size = problem.Size.Permuted(given, order)
		if !onHost || a.record(ctx, f, &t) == nil {
			trials, tried = append(trials, t), append(tried, order)
		}
	}
	work := reorderRequest{entryRequest: a.forCPU(trials...), Problem: problem}
	right, err := askInPlace(ctx, a.Runner, request{Reorder: &work}, func(e event) *reordered { return e.Reordered })
	if err != nil || right.Trial < 0 || right.Trial >= len(tried) || slices.Equal(tried[right.Trial], given) {
		return nil
	}

	cure := "reorder its parameters"
	for _, other := range challenge.HostFunctionNames {
		if onHost && slices.Equal(a.Challenge.SizeOrder(other), tried[right.Trial]) {
			cure += ", or name it " + other
		}
	}
	return []report.Finding{report.Errorf(report.KindSignature, f.Line,
		"%s is right if its sizes come in the order %s, and %s gives them as %s; %s",
		f.Name, strings.Join(tried[right.Trial], ", "), a.Challenge.Name, strings.Join(given, ", "), cure)}
}

// ordersOf returns the order itself, and then all others of up to four names. Of more, it swaps two.
func ordersOf(names []string) [][]string {
	const mostToPermute = 4
	orders := [][]string{names}
	if len(names) <= mostToPermute {
		for _, indices := range combin.Permutations(len(names), len(names))[1:] {
			var order []string
			for _, i := range indices {
				order = append(order, names[i])
			}
			orders = append(orders, order)
		}
		return orders
	}
	for _, pair := range combin.Combinations(len(names), 2) {
		order := slices.Clone(names)
		order[pair[0]], order[pair[1]] = order[pair[1]], order[pair[0]]
		orders = append(orders, order)
	}
	return orders
}

func (work *reorderRequest) serve() (event, error) {
	code, err := work.readyForCPU(trial{Problem: work.Problem})
	if err != nil {
		return event{}, err
	}
	limits := cpu.Describe().Limits
	usual, _ := trial{Problem: work.Problem}.bind(code, work.Challenge, limits)
	for i, t := range work.Trials {
		call, err := t.bind(code, work.Challenge, limits)
		if err != nil {
			continue
		}
		// A kernel's grid may be written in the challenge's names for the sizes, or in its own.
		inUsualShape := call
		inUsualShape.Shape = usual.Shape
		if work.isRight(call) || t.Recording == nil && usual.Shape != call.Shape && work.isRight(inUsualShape) {
			return event{Reordered: &reordered{i}}, nil
		}
	}
	return event{Reordered: &reordered{-1}}, nil
}

func (work *reorderRequest) isRight(call entry.Call) bool {
	return work.judgeOnCPU(work.Problem, call) == nil
}
