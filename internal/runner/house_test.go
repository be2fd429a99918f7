package runner_test

import (
	"math"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/profile"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

// tiledSizes have whole tiles, and whole tiles beside partial ones, with aligned rows. The test sizes have neither.
var tiledSizes = map[string][]string{
	"matmul":     {"m=128,n=256,k=192", "m=136,n=264,k=168", "m=65,n=129,k=17", "1"},
	"gemm":       {"m=136,n=264,k=168"},
	"gemm-tf32":  {"m=264,n=264,k=168"},
	"gemm-f16":   {"m=264,n=264,k=328"},
	"gemm-f64":   {"72"},
	"transpose":  {"rows=452,cols=132"},
	"softmax":    {"rows=3,cols=4096", "rows=3,cols=4400"},
	"scan":       {"600001"},
	"reduce":     {"2^16"},
	"vector-add": {"2^13"},
	"histogram":  {"n=2^14"},
	"conv2d":     {"input_rows=78,input_cols=78"},
	"attention":  {"64"},
}

// manyTiles gives each block of a persistent kernel several, whose sums are too short to hide their stores behind.
const manyTiles = "m=2600,n=2312,k=72"

func needsHopper(job runner.Job) bool { return strings.Contains(job.Entry.File, "wgmma") }

// isSlowRung reports whether the quick run leaves a house kernel out: it goes through nvcc, or takes seconds to assemble.
func isSlowRung(job runner.Job) bool {
	_, onHost := job.Entry.HostFunction()
	return !depthtest.Full() && (onHost || slices.Contains([]string{"double-buffered.cu", "split-mma.cu"}, job.Entry.File))
}

// eachHouseKernel runs a subtest for each that the device has the instructions for, with its sizes, and sees the others refused.
func eachHouseKernel(t *testing.T, r *runner.Runner, test func(t *testing.T, job runner.Job, sizes []challenge.Size)) {
	var running errgroup.Group
	running.SetLimit(r.Capacity())
	for _, c := range catalog(t) {
		c.Baseline = nil
		for _, file := range c.House {
			running.Go(func() error {
				t.Run(c.Name+"/"+path.Base(file.Path), func(t *testing.T) {
					job := builtOnce(r, jobOf(t, path.Base(file.Path), file.Text, ""))
					if job.Challenge = c; isSlowRung(job) {
						depthtest.NeedFull(t)
					}
					if sizes := sizesOf(t, job); !canRun(r, job) {
						job.Size = sizes[0]
						mustJudge(t, r, job, report.Unsupported)
					} else {
						test(t, job, sizes)
					}
				})
				return nil
			})
		}
	}
	_ = running.Wait()
}

func canRun(r *runner.Runner, job runner.Job) bool {
	major := r.Device().ComputeCapability.Major
	if needsHopper(job) {
		return r.Device().Kind == report.GPU && major == 9
	}
	return major >= 8 || job.Entry.File != "split-mma.cu"
}

func sizesOf(t *testing.T, job runner.Job) (sizes []challenge.Size) {
	texts := tiledSizes[job.Challenge.Name]
	if needsHopper(job) {
		texts = append([]string{manyTiles}, texts...)
	}
	for _, text := range texts {
		size, err := job.Challenge.Ranked.With(text)
		if err != nil {
			t.Fatal(err)
		}
		sizes = append(sizes, size)
	}
	if sizes == nil {
		t.Fatal("tiledSizes lacks the challenge")
	}
	return sizes
}

// wantNoDoubts lets pass only what is said about a time.
func wantNoDoubts(t *testing.T, got report.Report) {
	t.Helper()
	for _, f := range got.Findings {
		if f.Kind != report.KindNoise && !strings.Contains(f.Message, "so it is timed on those") {
			t.Errorf("at %s: %+v", got.Size, f)
		}
	}
}

func TestHouseKernelsPassWithWholeAndPartialTiles(t *testing.T) {
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		eachHouseKernel(t, r, func(t *testing.T, job runner.Job, sizes []challenge.Size) {
			for _, job.Size = range sizes {
				wantNoDoubts(t, mustJudge(t, r, job, report.Accepted))
			}
		})
	})
}

// racecheck would take too long at the ranked sizes, so it has the test sizes and the tiled ones.
func TestHouseKernelsAreCleanUnderTheSanitizer(t *testing.T) {
	t.Run("gpu", func(t *testing.T) {
		r := newRunner(t, "gpu", runner.DefaultLimits())
		sanitizer := needSanitizer(t, r)
		eachHouseKernel(t, r, func(t *testing.T, job runner.Job, sizes []challenge.Size) {
			c := *job.Challenge
			job.Challenge, c.Tests = &c, append(sizes, c.Tests...)
			for _, tool := range profile.SanitizerTools {
				if tool == "racecheck" {
					c.Ranked = c.Tests[len(c.Tests)-1]
				}
				if found, err := profile.Sanitize(t.Context(), r, sanitizer, tool, job); err != nil || found.Faults > 0 {
					t.Errorf("%s: %v\n%s", tool, err, found.Log)
				}
			}
		})
	})
}

// The judge's own inputs have a mean of zero, on which errors cancel, and one scale for a whole row.
func TestSplitOperandsAreAccurateOnValuesUnlikeTheJudges(t *testing.T) {
	depthtest.NeedFull(t)
	const m, n, k, mostUnits = 64, 128, 1024, 64
	random := rand.New(rand.NewPCG(1, 2))
	draws := map[string]func() float32{
		"positive":        func() float32 { return 1 + random.Float32() },
		"all low bits":    func() float32 { return math.Float32frombits(0x3f801fff) },
		"mixed exponents": func() float32 { return float32(math.Ldexp(random.NormFloat64(), random.IntN(100)-50)) },
	}
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		for _, file := range []string{"matmul/house/split-mma.cu", "matmul/house/split-wgmma.cu", "gemm/house/split-wgmma.cu"} {
			job := readJob(t, "../../challenges/"+file, "m=64,n=128,k=1024")
			if job = builtOnce(r, job); !canRun(r, job) {
				continue
			}
			for name, draw := range draws {
				a, b := drawn(m*k, draw), drawn(k*n, draw)
				job.Data = &challenge.Data{Inputs: map[string]challenge.Values{"A": a, "B": b}, Wanted: []string{"C"}}
				var c challenge.Values
				job.Deliver = func(_ string, values challenge.Values) { c = values }
				mustJudge(t, r, job, report.Accepted)
				units := productError(a, b, c, n, k)
				if t.Logf("%s, %s: %.1f units", file, name, units); units > mostUnits {
					t.Fail()
				}
			}
		}
	})
}

// The judge's small integers would let a scan become exclusive by subtracting.
func TestNoHouseScanLosesASmallSumBeforeALargeElement(t *testing.T) {
	const n = 20000
	in := drawn(n, func() float32 { return 1 })
	// Each is in another lane's, warp's or block's share than the last, and far larger.
	for i, at := range []int{7, 23, 1500, 9000} {
		in.Store(at, math.Pow(1e9, float64(i+1)))
	}
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		for _, file := range catalog(t).Find("scan").House {
			job := builtOnce(r, jobOf(t, path.Base(file.Path), file.Text, "20000"))
			if job.Data = (&challenge.Data{Inputs: map[string]challenge.Values{"in": in}}); !isSlowRung(job) {
				wantNoDoubts(t, mustJudge(t, r, job, report.Accepted))
			}
		}
	})
}

func drawn(count int, draw func() float32) challenge.Values {
	values := make([]float32, count)
	for i := range values {
		values[i] = draw()
	}
	return challenge.Floats(values)
}

// productError returns the greatest, in units of 2^-24 · Σ|a·b|.
func productError(a, b, c challenge.Values, n, k int) (units float64) {
	for i := range c.Len() {
		var want, scale float64
		for p := range k {
			term := a.At(i/n*k+p) * b.At(p*n+i%n)
			want, scale = want+term, scale+math.Abs(term)
		}
		units = max(units, math.Abs(c.At(i)-want)/scale*(1<<24))
	}
	return units
}
