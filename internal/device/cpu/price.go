package cpu

import (
	"github.com/warpcup/warpcup/internal/device/cpu/model"
)

func (m *machine) priceBlocks() {
	m.arguments = m.buffers()
	for i := range m.blocks {
		b := &m.blocks[i]
		b.price = m.prices.Blocks[i]
		for j := range b.steps {
			access := &b.price.Accesses[j]
			b.steps[j].toll = toll{access: access, exposure: access.Exposure(m.threads)}
		}
	}
}

// activeBlocks returns about how many of the gang's blocks have a lane in the crew.
func (m *machine) activeBlocks() int64 { return min(m.warps, int64(m.gangBlocks)) }

func (m *machine) countBlock(b *block) {
	p := &b.price
	m.counted.Pipes.Add(&p.Pipes, m.warps)
	m.counted.Chain.Add(&p.Chain, m.activeBlocks())
	if p.Settles {
		m.underWay, m.missed = 0, 0
		if b.Index == 0 {
			m.l1.Clear()
		}
	}
}

func (m *machine) countShuffle() { m.counted.Wavefronts += model.Unit * m.warps }
