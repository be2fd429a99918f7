package conformance

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

var (
	recordTo = flag.String("record", "", "run on the GPU alone, and write the recordings to this `folder`")
	recorded = flag.String("recorded", "testdata/recorded", "compare with the recordings in this `folder`")
	shown    = flag.Int("differences", 8, "how many differences to show for each case")
)

func TestCases(t *testing.T) {
	for _, s := range append(sources(t, "*.ptx"), sources(t, "*.cu")...) {
		t.Run(s.name, func(t *testing.T) {
			folder, each := *recorded, compareCase
			if *recordTo != "" {
				folder, each = *recordTo, recordCase
			}
			r := openRecording(t, folder, s.name)
			for _, b := range s.builds {
				t.Run(b.String(), func(t *testing.T) {
					if b[0] == "nvcc" && *recordTo == "" {
						depthtest.NeedFull(t)
					}
					image := s.image(t, b)
					for _, c := range s.cases {
						t.Run(c.kernel, func(t *testing.T) { each(t, r, b.String()+"/"+c.kernel, image, c) })
					}
				})
			}
		})
	}
}

func compareCase(t *testing.T, r *recording, name string, image device.Image, c kernelCase) {
	for _, on := range targets {
		t.Run(on.name, func(t *testing.T) {
			if differences := c.tolerance.differences(on.output(t, image, c), r.output(t, name)); differences != "" {
				t.Errorf("against %s, %s", r.card, differences)
			}
		})
	}
}

// recordCase writes at once, so that a later kernel that never ends loses nothing.
func recordCase(t *testing.T, r *recording, name string, image device.Image, c kernelCase) {
	r.outputs[name], r.card = gpu.output(t, image, c), describeGPU(t)
	if err := r.write(); err != nil {
		t.Fatal(err)
	}
}

// assemble returns what ptxas says against the text, or "".
func assemble(t *testing.T, text string) string {
	ptxas := exec.Command(filepath.Join(toolkittest.Need(t).Bin, "ptxas"), "-arch=sm_90a", "-O0", "-", "-o", os.DevNull)
	ptxas.Stdin = strings.NewReader(text)
	if output, err := ptxas.CombinedOutput(); err != nil {
		return err.Error() + "\n" + string(output)
	}
	return ""
}

func TestHandWrittenPTXIsValid(t *testing.T) {
	for _, s := range sources(t, "*.ptx") {
		if complaint := assemble(t, s.text); complaint != "" {
			t.Errorf("%s: %s", s.name, complaint)
		}
	}
}
