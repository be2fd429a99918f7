package judge

import (
	"errors"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/explain"
	"github.com/warpcup/warpcup/internal/plan"
)

// glimpseOperations is the most that one block of a reference may take for a glimpse: 64×64 sums of 8,192 terms.
const glimpseOperations = 1 << 26

// glimpses are a cheap way to try other inputs: the reference's first block alone, on the spare
// device. They only serve to name a cause, so after an error, such as a lack of room, they give nothing.
type glimpses struct {
	of     *Judge
	bench  *bench
	module device.Module
	// held is what each input's clean copy has now.
	held map[*buffer]*byte
	err  error
}

// at returns the glimpse at the start of the buffer with that index, or nil if it would take long.
func (g *glimpses) at(output int) func([]challenge.Values) (want, scale []float64) {
	if p := g.of.problem; p.Operations/float64(p.Reference.Grid.Count()) > glimpseOperations {
		return nil
	}
	return func(inputs []challenge.Values) (want, scale []float64) {
		if g.bench == nil && g.err == nil {
			g.err = g.open()
		}
		if g.err == nil {
			want, scale, g.err = g.take(g.bench.buffers[output], inputs)
		}
		if g.err != nil {
			return nil, nil
		}
		return want, scale
	}
}

func (g *glimpses) open() (err error) {
	spare := &Judge{device: g.of.hooks.Spare, challenge: g.of.challenge, problem: g.of.problem}
	if g.bench, err = spare.newBench(nil); err == nil {
		g.module, err = spare.device.Load(device.Image{PTX: spare.challenge.ReferencePTX})
	}
	g.held = map[*buffer]*byte{}
	return err
}

func (g *glimpses) close() {
	if g.module != nil {
		_ = g.module.Close()
	}
	if g.bench != nil {
		g.bench.free()
	}
}

// take runs on row-major inputs, which nobody changes afterwards.
func (g *glimpses) take(output *buffer, inputs []challenge.Values) (want, scale []float64, err error) {
	b, count := g.bench, min(output.elements(), explain.Witnesses)
	err = b.markNotComputed(output.want, count)
	for i, buf := range b.inputs {
		if values := inputs[i]; g.held[buf] != &values.Bytes[0] {
			g.held[buf] = &values.Bytes[0]
			err = errors.Join(err, b.device.Write(buf.clean, values.Bytes))
		}
	}
	firstBlock := b.referencePlan().Launches()[0]
	firstBlock.Grid = plan.Dim3{1, 1, 1}
	if err = errors.Join(err, g.module.Run(plan.Plan{firstBlock})); err != nil {
		return nil, nil, err
	}
	var a answer
	err = a.read(b, output, 0, count)
	return a.want, a.scale, err
}
