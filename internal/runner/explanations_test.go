package runner_test

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

func TestCommonSlipsAreNamedFirst(t *testing.T) {
	forEachCase(t, "explained", runner.DefaultLimits(), func(t *testing.T, c testCase) {
		got, want := c.check(t, c.job(t, "")), c.expectations(t)[0]
		wantFirst(t, got, want.kind, want.text)
	})
}

func wantFirst(t *testing.T, got report.Report, kind report.Kind, texts ...string) {
	t.Helper()
	if len(got.Findings) == 0 || got.Findings[0].Kind != kind {
		t.Fatalf("%s with %+v, want a first finding of kind %s", got.Verdict, got.Findings, kind)
	}
	for _, text := range texts {
		if !strings.Contains(got.Findings[0].Message, text) {
			t.Errorf("the first finding lacks %q: %+v", text, got.Findings)
		}
	}
}

// slip is a file of a challenge with some texts replaced, or another launch.
type slip struct {
	file, size, block, grid string
	changes                 []string
	kind                    report.Kind
	told                    []string
}

const (
	tiled          = "matmul/house/tiled.cu"
	tiledTranspose = "transpose/house/tiled.cu"
	scanStarter    = "scan/starter.cu"
	oblong         = "m=96,n=160,k=64"
)

var byBlockDim = []string{"blockIdx.x * TILE", "blockIdx.x * blockDim.x", "blockIdx.y * TILE", "blockIdx.y * blockDim.y"}

func forBlock(block, cure string) []string {
	return []string{"tiles of 32×32, but its block (local_size) is " + block, "use the block " + cure}
}

var slips = map[string]slip{
	"a row of threads":         {file: tiled, block: "32,1", kind: report.KindLaunch, told: forBlock("32×1", "(32, 32, 1)")},
	"a quarter of the threads": {file: tiled, block: "16,16", kind: report.KindLaunch, told: forBlock("16×16", "(32, 32, 1)")},
	"a row, by blockDim": {
		file: tiled, block: "32,1", changes: byBlockDim, kind: report.KindLaunch, told: forBlock("32×1", "(32, 32, 1)"),
	},
	"a row, and a grid to match it": {
		file: tiled, size: "96", block: "32,1", grid: "3,96", changes: byBlockDim,
		kind: report.KindLaunch, told: forBlock("32×1", "(32, 32, 1) and the grid (global_size) (3, 3, 1)"),
	},
	"a row that strays": {
		file: tiled, block: "32,1", grid: "n/32,m", changes: []string{"if (row < m && col < n) ", ""},
		kind: report.KindLaunch, told: forBlock("32×1", "(32, 32, 1) and a grid"),
	},
	"a row, in a rolled loop": {
		file: tiled, block: "32,1", changes: []string{"        for (int p", "#pragma unroll 1\nfor (int p"},
		kind: report.KindLaunch, told: forBlock("32×1", "(32, 32, 1)"),
	},
	"too many threads": {
		file: tiled, block: "32,32", changes: []string{"TILE 32", "TILE 16"},
		kind: report.KindLaunch, told: []string{"tiles of 16×16", "past the edge", "use the block (16, 16, 1)"},
	},
	"a row for a transpose": {
		file: tiledTranspose, size: "rows=96,cols=160", block: "32,1", kind: report.KindLaunch, told: forBlock("32×1", "(32, 8, 1)"),
	},
	"a square for a transpose": {
		file: tiledTranspose, size: "rows=96,cols=160", block: "32,32",
		kind: report.KindLaunch, told: append(forBlock("32×32", "(32, 8, 1)"), "is written for a block of 32×8"),
	},
	"B as its transpose": {
		file: tiled, size: "96", changes: []string{"B[(base + y) * n + col]", "B[col * k + base + y]"},
		kind: report.KindTransposed, told: []string{"C equals A·Bᵀ, and not A·B", "B[r * n + c] or set transpose_b"},
	},
	"an oblong A as its transpose": {
		file: tiled, changes: []string{"A[row * k + base + x]", "A[(base + x) * m + row]"},
		kind: report.KindTransposed, told: []string{"reads A as if it were transposed", "transpose_a"},
	},
	"an option that the kernel ignores": {
		file: tiled, changes: []string{"challenge=matmul", "transpose_b=true"},
		kind: report.KindTransposed, told: []string{"leave transpose_b out"},
	},
	"stored transposed": {
		file: tiled, changes: []string{"C[row * n + col]", "C[col * m + row]"}, kind: report.KindTransposed, told: []string{"C is transposed"},
	},
	"the sum cleared in the loop": {
		file: tiled, changes: []string{"for (int p", "sum = 0; for (int p"},
		kind: report.KindMismatch, told: []string{"has only the last 32 terms of its sum over k = 64"},
	},
	"tiles rounded down": {
		file: tiled, size: "m=96,n=160,k=70", changes: []string{"base < k", "base + TILE <= k"},
		kind: report.KindMismatch, told: []string{"lacks the last 6 terms"},
	},
	"a tile that is not turned": {
		file: tiledTranspose, size: "rows=96,cols=160", changes: []string{"= tile[x][y]", "= tile[y][x]"},
		kind: report.KindTransposed, told: []string{"each 32×32 tile of out is in the right place but transposed"},
	},
	"a copy": {file: "transpose/starter.cu", size: "rows=70,cols=45", kind: report.KindTransposed, told: []string{"a plain copy of in"}},
	"inclusive": {
		file: "scan/house/look-back.cu", size: "20000", changes: []string{"] = running;", "] = running + x;"},
		kind: report.KindMismatch, told: []string{"out is an inclusive scan where an exclusive one is asked for"},
	},
	"inclusive, with no carry": {
		file: scanStarter, size: "20000", changes: []string{"sums[t] - x", "sums[t]"},
		kind: report.KindMismatch, told: []string{"in the first block, out is an inclusive scan"},
	},
	"no carry": {file: scanStarter, size: "20000", kind: report.KindMismatch, told: []string{"which is a block boundary"}},
}

func TestSlipsInOurOwnKernelsAreNamedFirst(t *testing.T) {
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		for name, s := range slips {
			t.Run(name, func(t *testing.T) {
				data, err := os.ReadFile("../../challenges/" + s.file)
				source := strings.NewReplacer(s.changes...).Replace(string(data))
				if err != nil || (source == string(data)) != (s.changes == nil) {
					t.Fatalf("%s cannot be changed by %q: %v", s.file, s.changes, err)
				}
				job := jobOf(t, "entry.cu", source, cmp.Or(s.size, oblong))
				options := &job.Entry.Options
				options.Block, options.Grid = cmp.Or(s.block, options.Block), cmp.Or(s.grid, options.Grid)
				// A slip can raise the registers past the 64 that a block of 1,024 threads may have.
				options.Flags = []string{"--maxrregcount=64"}
				got, err := r.Judge(t.Context(), builtOnce(r, job), nil)
				if err != nil {
					t.Fatal(err)
				}
				wantFirst(t, got, s.kind, s.told...)
				if s.kind != report.KindLaunch && !got.Map.Valid() {
					t.Errorf("the map is %+v", got.Map)
				}
			})
		}
	})
}

func TestABlockForEachElementIsNotTakenForAGridOfThreads(t *testing.T) {
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		job := readJob(t, "testdata/block-per-element-strays.cu", "32")
		got := mustJudge(t, r, job, report.RuntimeError)
		if slices.ContainsFunc(got.Findings, func(f report.Finding) bool { return f.Kind == report.KindLaunch }) {
			t.Errorf("findings %+v", got.Findings)
		}
	})
}

// Register tiling has blocks that are smaller than its tiles, and rightly so.
func TestAKernelWithAnotherFaultIsNotToldToChangeItsBlock(t *testing.T) {
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		for _, path := range append(casePaths(t, "../../../challenges/matmul/house"), casePaths(t, "honest")...) {
			job := readJob(t, path, oblong)
			if !strings.Contains(job.Entry.Source, "__shared__") || isLeftOut(job.Entry.Source) || isSlowRung(job) {
				continue
			}
			job.Entry.Options.TransposeA = new(true)
			got, err := r.Judge(t.Context(), builtOnce(r, job), nil)
			if err != nil || len(got.Findings) > 0 && strings.Contains(got.Findings[0].Message, "works on tiles") {
				t.Errorf("%s: %+v, %v", path, got.Findings, err)
			}
		}
	})
}
