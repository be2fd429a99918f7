package challenge_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/warpcup/warpcup/internal/challenge"
)

func TestEachBrokenRuleNamesItsKey(t *testing.T) {
	type manifest = challenge.Manifest
	for key, spoil := range map[string]func(m *manifest){
		"layout":                   func(m *manifest) { m.Layout = "fortran" },
		"libraries.1":              func(m *manifest) { m.Libraries = []challenge.Library{challenge.CUB, "cutlass"} },
		"test_sizes.0":             func(m *manifest) { m.Tests = []challenge.Size{m.Ranked[:2]} },
		"host_functions.solve":     func(m *manifest) { m.HostFunctions.Solve = []string{"m", "k", "k"} },
		"buffers.0.amplitude":      func(m *manifest) { m.Buffers[0].Amplitude = "3" },
		"buffers.1.limit":          func(m *manifest) { m.Buffers[1].Limit = "n" },
		"buffers.0.distribution":   func(m *manifest) { m.Buffers[0].Type = challenge.I32 },
		"buffers.1.starts_at_zero": func(m *manifest) { m.Buffers[1].StartsAtZero = true },
		"baseline.routine":         func(m *manifest) { m.Baseline.Routine = "dgemm" },
	} {
		m := matmul(t).Manifest
		if spoil(&m); !slices.Contains(m.FaultyKeys(), key) {
			t.Errorf("%s: got %+v", key, m.FaultyKeys())
		}
	}
}

func TestKinDifferOnlyInTypesAndLayout(t *testing.T) {
	own, wide, turned := matmul(t), matmul(t), matmul(t)
	wide.Name, wide.Layout, wide.Buffers[2].Type = "wide", challenge.ColumnMajor, challenge.F64
	turned.Name = "turned"
	slices.Reverse(turned.Buffers[1].Shape)
	want := []challenge.Kin{{Name: "wide", Types: []challenge.Type{"f32", "f32", "f64"}, Layout: challenge.ColumnMajor}}
	if got := (challenge.Catalog{own, turned, wide}).KinOf(own); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
