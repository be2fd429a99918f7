package author_test

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/author"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
	"github.com/warpcup/warpcup/internal/sandbox"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

func TestMain(m *testing.M) {
	runner.ServeIfChild()
	os.Exit(m.Run())
}

var hostSandbox = sync.OnceValue(func() sandbox.Sandbox { return sandbox.Of(sandbox.Survey()) })

func onBothDevices(t *testing.T, test func(t *testing.T, r *runner.Runner)) {
	toolkittest.Need(t)
	for _, device := range []string{"cpu", "gpu"} {
		t.Run(device, func(t *testing.T) {
			r, err := runner.New(t.Context(), runner.Config{Device: device, Limits: runner.DefaultLimits(), Sandbox: hostSandbox()})
			if errors.Is(err, runner.ErrNoGPU) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			defer r.Close()
			test(t, r)
		})
	}
}

// check logs each step, and returns the names of those that failed.
func check(t *testing.T, r *runner.Runner, c *challenge.Challenge, size challenge.Size) (author.Outcome, []string) {
	t.Helper()
	outcome, err := author.Check(t.Context(), r, c, size, func(report.Progress) {})
	if err != nil || len(outcome.Mistakes) > 0 {
		t.Fatal(err, outcome.Mistakes)
	}
	var failed []string
	for _, s := range outcome.Steps {
		t.Logf("%s %s: %s", s.Status, s.Name, s.Detail)
		if s.Status == report.StatusFailed {
			failed = append(failed, s.Name)
		}
	}
	if outcome.Passed != (failed == nil) {
		t.Errorf("passed is %t, and %q failed", outcome.Passed, failed)
	}
	return outcome, failed
}

// brief halves the largest extent of the CPU device's ranked size, until that device takes a moment over it.
func brief(t *testing.T, c *challenge.Challenge) challenge.Size {
	const operations, bytes = 1 << 24, 8 << 20
	for size := slices.Clone(c.RankedOn(report.CPU)); ; {
		p, err := c.At(size)
		if err != nil {
			t.Fatal(err)
		}
		if p.Operations <= operations && p.Bytes <= bytes {
			return size
		}
		largest := slices.MaxFunc(size, func(a, b challenge.Extent) int { return cmp.Compare(a.Value, b.Value) })
		size[slices.Index(size, largest)].Value /= 2
	}
}

func TestEveryChallengeAcceptsItsHouseSolutionsAndRejectsEachProbe(t *testing.T) {
	catalog, err := challenge.Load(challenges.Files)
	if err != nil {
		t.Fatal(err)
	}
	onBothDevices(t, func(t *testing.T, r *runner.Runner) {
		var checks errgroup.Group
		// Each check has several jobs under way.
		checks.SetLimit(r.Capacity() / 2)
		for _, c := range catalog {
			checks.Go(func() error {
				t.Run(c.Name, func(t *testing.T) { wantSound(t, r, c) })
				return nil
			})
		}
		_ = checks.Wait()
	})
}

func wantSound(t *testing.T, r *runner.Runner, c *challenge.Challenge) {
	if c.Name != challenge.Default && c.Name != "histogram" {
		depthtest.NeedFull(t)
	}
	c = new(*c)
	c.House = depthtest.Pick(c.House[:1], c.House)
	var size challenge.Size
	if r.Device().Kind == report.CPU {
		// The CPU device would only compile the baseline, and CUB takes seconds.
		size, c.Baseline = brief(t, c), nil
	}
	outcome, _ := check(t, r, c, size)
	probes := 0
	for _, s := range outcome.Steps {
		// A machine may lack the baseline's library, or the instructions of newer GPUs.
		optional := s.Name == "baseline" || strings.Contains(s.Name, "wgmma") || strings.Contains(s.Name, "split-mma")
		if s.Status != report.StatusOK && (!optional || s.Status == report.StatusFailed) {
			t.Errorf("%s: %s, with %+v", s.Name, s.Status, s.Report)
		}
		if strings.HasPrefix(s.Name, "probe ") {
			probes++
		}
	}
	if probes != 4 {
		t.Errorf("%d probes were tried", probes)
	}
}

// edited returns the template as an author has it after replacing texts in its manifest.
func edited(t *testing.T, replacements ...string) *challenge.Challenge {
	t.Helper()
	parent := t.TempDir()
	manifest := filepath.Join(parent, "mine", challenge.ManifestFile)
	if err := author.New(filepath.Dir(manifest), author.Template, author.TemplateName); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(manifest)
	if err == nil {
		err = os.WriteFile(manifest, []byte(strings.NewReplacer(replacements...).Replace(string(data))), 0o644)
	}
	c, unloaded := challenge.LoadFolder(os.DirFS(parent), "mine")
	if err = errors.Join(err, unloaded); err != nil {
		t.Fatal(err)
	}
	return c
}

// Each tolerance lets one more probe through, so each is rejected for the error that it makes and for nothing else.
func TestALooserToleranceLetsMoreProbesThrough(t *testing.T) {
	size := challenge.Size{{Name: "rows", Value: 33}, {Name: "cols", Value: 256}}
	onBothDevices(t, func(t *testing.T, r *runner.Runner) {
		for tolerance, want := range map[string][]string{
			"64":      nil,
			"1 << 14": {"probe narrow_mantissa"},
			"1 << 20": {"probe missed_element", "probe narrow_mantissa"},
			"1 << 60": {"probe zeros", "probe copy", "probe missed_element", "probe narrow_mantissa"},
		} {
			c := edited(t, `tolerance = "64"`, `tolerance = "`+tolerance+`"`, "test_sizes =", "# test_sizes =")
			if _, failed := check(t, r, c, size); !slices.Equal(failed, want) {
				t.Errorf("with a tolerance of %s, %q failed; want %q", tolerance, failed, want)
			}
		}
	})
}
