package cuda

import (
	"runtime"
	"unsafe"

	"github.com/warpcup/warpcup/internal/plan"
	"github.com/warpcup/warpcup/internal/report"
)

// launchConfig is CUlaunchConfig.
type launchConfig struct {
	grid, block [3]uint32
	shared      uint32
	stream      stream
	attributes  *launchAttribute
	count       uint32
}

// launchAttribute is CUlaunchAttribute.
type launchAttribute struct {
	id, _ uint32
	value [16]uint32
}

// Values of CUlaunchAttributeID.
const (
	launchCooperative = 2
	launchCluster     = 4
	launchEarly       = 6
)

// enqueue follows prepare.
func (m *module) enqueue(p plan.Plan) error { return m.enqueueEach(p, func(int) error { return nil }) }

func (m *module) enqueueEach(p plan.Plan, after func(step int) error) (err error) {
	staged := m.gpu.stage
	for i, step := range p {
		switch s := step.(type) {
		case plan.Launch:
			err = refusal(m.kernels[s.Kernel].launch(s, m.gpu.stream), s.Shape)
		case plan.Set:
			err = m.gpu.set(s)
		case plan.Copy:
			err = m.gpu.copy(s)
		case plan.Upload:
			err = m.gpu.copy(plan.Copy{To: s.To, From: packed(staged, s.To)})
			staged = staged[len(s.Data):]
		}
		if err == nil {
			err = after(i)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func narrow(d plan.Dim3) [3]uint32 { return [3]uint32{uint32(d[0]), uint32(d[1]), uint32(d[2])} }

func (k *kernel) launch(l plan.Launch, on stream) status {
	var pinned runtime.Pinner
	defer pinned.Unpin()
	args := make([]unsafe.Pointer, len(l.Args))
	for i, arg := range l.Args {
		args[i] = unsafe.Pointer(&arg[0])
		pinned.Pin(args[i])
	}
	var attributes []launchAttribute
	if k.cooperative || l.Cooperative {
		attributes = append(attributes, launchAttribute{id: launchCooperative, value: [16]uint32{1}})
	}
	if cluster := narrow(l.Cluster); l.Cluster.Count() > 0 {
		attributes = append(attributes, launchAttribute{id: launchCluster, value: [16]uint32{cluster[0], cluster[1], cluster[2]}})
	}
	if l.Early {
		attributes = append(attributes, launchAttribute{id: launchEarly, value: [16]uint32{1}})
	}
	config := &launchConfig{
		grid: narrow(l.Grid), block: narrow(l.Block), shared: uint32(l.Shared), stream: on,
		attributes: unsafe.SliceData(attributes), count: uint32(len(attributes)),
	}
	if attributes != nil {
		pinned.Pin(config.attributes)
	}
	return cu.Launch(config, k.function, args, 0)
}

// refusal blames the entry for a launch that the driver turns down over its shape or its needs.
func refusal(s status, shape plan.Shape) error {
	const outOfResources, tooManyToCooperate, notSupported, invalidCluster = 701, 720, 801, 912
	if s == tooManyToCooperate {
		return report.Rejectf(report.InvalidEntry, report.KindLaunch, 0,
			"a kernel that calls grid.sync() needs all of its blocks on the GPU at once, and grid %s of block %s does not fit; "+
				"launch fewer blocks, and let each loop over its share", shape.Grid, shape.Block)
	}
	if s == statusInvalidValue || s == outOfResources || s == notSupported || s == invalidCluster || s.greedy() {
		return report.Rejectf(report.InvalidEntry, report.KindLaunch, 0,
			"the driver refuses to launch grid %s, block %s with %d shared bytes: %s; use less shared or local memory, or another shape",
			shape.Grid, shape.Block, shape.Shared, s)
	}
	return s.fault("launching a kernel")
}
