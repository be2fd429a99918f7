package runner_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/runner"
)

func TestAReportHasEachKernelsResourcesAndTheListing(t *testing.T) {
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		job := readJob(t, "testdata/resources.cu", "100")
		job.Listing = true
		got := mustJudge(t, r, job, report.Accepted)
		t.Log(got.Resources)
		if len(got.Resources) != 2 {
			t.Fatal("two kernels were launched")
		}
		if k := got.Resources[0]; k.Kernel != got.Plan.First[0].Kernel || k.Registers == 0 || k.LocalBytes != 400 || k.SharedBytes != 0 {
			t.Errorf("the first kernel is %+v", k)
		}
		if k := got.Resources[1]; k.Kernel != "add" || k.Registers == 0 || k.LocalBytes != 0 || k.SharedBytes != 256 {
			t.Errorf("the second kernel is %+v", k)
		}
		checkListing(t, got)
	})
}

func TestARejectedEntryHasItsResourcesAndTheListing(t *testing.T) {
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		source := readJob(t, house+"tiled.cu", "").Entry.Source
		job := jobOf(t, "wrong.cu", strings.Replace(source, "sum +=", "sum -=", 1), awkward)
		job.Listing = true
		got := mustJudge(t, r, job, report.WrongAnswer)
		if k := got.Resources; len(k) != 1 || k[0].Kernel != got.Launch.Kernel || k[0].Registers == 0 || k[0].SharedBytes != 8192 {
			t.Errorf("the resources are %+v", k)
		}
		checkListing(t, got)
	})
}

func checkListing(t *testing.T, got report.Report) {
	t.Helper()
	module, err := ptx.Parse(got.PTX)
	if err != nil || len(module.Kernels()) == 0 || !strings.Contains(got.PTX, `"`+got.File+`"`) {
		t.Errorf("%v in\n%s", err, got.PTX)
	}
	if found := regexp.MustCompile(`.*(/\w|\.debug_).*`).FindString(got.PTX); found != "" {
		t.Errorf("the listing has %q", found)
	}
}

func TestPTXHasRegistersOnlyWhereItIsAssembled(t *testing.T) {
	onBothDevices(t, runner.DefaultLimits(), func(t *testing.T, r *runner.Runner) {
		job := readJob(t, "testdata/honest/written-in-ptx.ptx", awkward)
		job.Entry.Source = strings.Replace(job.Entry.Source, ".reg", ".local .b32 own[6];\nst.local.b32 [own], 0;\n.reg", 1)
		job.Listing = true
		got := mustJudge(t, r, job, report.Accepted)
		onGPU := got.Device.Kind == report.GPU
		if k := got.Resources; len(k) != 1 || (k[0].Registers > 0) != onGPU || !onGPU && k[0].LocalBytes != 24 || got.PTX != "" {
			t.Errorf("the resources are %+v, with %d bytes of listing", k, len(got.PTX))
		}
	})
}
