package cuda

import (
	"slices"
	"unsafe"

	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// rowCopy is CUDA_MEMCPY2D.
type rowCopy struct {
	from, to    rowsOf
	width, rows int64
}

type rowsOf struct {
	_, _, memory, _ int64
	start           plan.Address
	_, pitch        int64
}

func (g *gpu) set(s plan.Set) error {
	if s.To.Rows == 1 {
		return declined(cu.SetRun(s.To.Start, s.Value, s.To.Width, g.stream), "a memset")
	}
	return declined(cu.SetRows(s.To.Start, s.To.Pitch, s.Value, s.To.Width, s.To.Rows, g.stream), "a memset")
}

func (g *gpu) copy(c plan.Copy) error {
	if c.To.Rows == 1 {
		return declined(cu.CopyRun(c.To.Start, c.From.Start, c.To.Width, g.stream), "a copy")
	}
	const unified = 4
	rows := func(a plan.Area) rowsOf { return rowsOf{memory: unified, start: a.Start, pitch: a.Pitch} }
	return declined(cu.CopyRows(&rowCopy{rows(c.From), rows(c.To), c.To.Width, c.To.Rows}, g.stream), "a copy")
}

// declined blames the entry for what the driver finds invalid.
func declined(s status, what string) error {
	if s == statusInvalidValue {
		return report.Rejectf(report.InvalidEntry, report.KindLaunch, 0, "the driver refuses %s: %s; check its sizes and alignment", what, s)
	}
	return s.fault("queueing " + what)
}

// stageUploads puts the plan's uploads side by side in pinned memory. A kernel can reach that, so it is done for each sample.
func (g *gpu) stageUploads(p plan.Plan) error {
	var data [][]byte
	for _, step := range p {
		if upload, ok := step.(plan.Upload); ok {
			data = append(data, upload.Data)
		}
	}
	all := slices.Concat(data...)
	if len(all) > len(g.stage) {
		if g.stage != nil {
			_ = cu.FreeStage(&g.stage[0])
		}
		var start *byte
		if err := cu.AllocStage(&start, len(all), 0).err("pinning memory"); err != nil {
			return err
		}
		g.stage = unsafe.Slice(start, len(all))
	}
	copy(g.stage, all)
	return nil
}

// packed returns the rows of an upload in pinned memory, whose address is the same on the GPU.
func packed(pinned []byte, like plan.Area) plan.Area {
	like.Start, like.Pitch = plan.Address(uintptr(unsafe.Pointer(&pinned[0]))), like.Width
	return like
}

func (g *gpu) Encode(m plan.TensorMap) ([]byte, error) {
	// Go aligns an allocation of this size to its size, and the driver asks for 64.
	encoded := make([]byte, plan.TensorMapBytes)
	// The driver wants strides even where there are none.
	strides := append(slices.Clone(m.Strides), 0)
	s := cu.EncodeTiled(&encoded[0], m.Type, uint32(len(m.Extents)), m.Start, m.Extents, strides, m.Box, m.Steps,
		m.Interleave, m.Swizzle, m.Promotion, m.Fill)
	if s != 0 {
		return nil, report.Rejectf(report.InvalidEntry, report.KindLaunch, 0,
			"%s refuses a tensor map of extents %v and box %v: %s; check it against the rules of cuTensorMapEncodeTiled",
			g.info.Name, m.Extents, m.Box, s)
	}
	return encoded, nil
}
