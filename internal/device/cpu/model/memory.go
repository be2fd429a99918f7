package model

// footprint is how much memory a launch touches, and what follows for the caches.
type footprint struct {
	// read and written are the bytes of global memory, each counted once.
	read, written int64
	// localEach is the local memory that a thread uses, and local that of all threads that are on the GPU at once.
	localEach, local int64
	// Of what blocks miss in an empty L1, pastL1 is the share that no earlier block has left there, and cold the share that L2 lacks too.
	pastL1, cold float64
}

func (w *Work) footprint() (f footprint) {
	// A table that is this small stays in L1 from block to block.
	const smallBytes = l1Bytes / 4
	var fetched, pastL1 int64
	for i, u := range &w.Uses {
		bytes, size := u.Fetched/Unit*burstBytes, w.Bytes[i]
		if size == 0 {
			size = L2Bytes
		}
		f.read += min(bytes, size)
		f.written += min(u.Written/Unit*sectorBytes, size)
		if fetched += bytes; size <= smallBytes {
			bytes = min(bytes, size*Multiprocessors)
		}
		pastL1 += bytes
	}
	f.pastL1, f.cold = float64(pastL1)/float64(max(fetched, 1)), float64(f.read)/float64(max(fetched, 1))
	f.localEach = min(w.Local, w.LocalReads.Sectors/Unit*sectorBytes/w.Blocks/w.Threads)
	f.local = f.localEach * w.Threads * min(w.Blocks, w.occupancy()*Multiprocessors)
	return f
}

func (c *Constants) l2(w *Work, d *demand) float64 {
	each := times(c.ReadSector, d.reads.sectors) + times(c.ReadLine, d.reads.lines) +
		times(c.WriteSector, d.writes.sectors) + times(c.WriteLine, d.writes.lines)
	return each * float64(w.Blocks) / Multiprocessors
}

// atomics returns how long those of the busiest allocation take. Neighbouring addresses belong to one slice of L2.
func (c *Constants) atomics(w *Work) (cycles float64) {
	const sliceBytes = 512
	for _, u := range &w.Uses {
		if span := u.High - u.Low; span > 0 {
			slices := min(float64(divideUp(span, sliceBytes)), c.Slices)
			cycles = max(cycles, c.Pass*units(u.Passes)/slices, c.Sum*units(u.Sums)/float64(divideUp(span, wordBytes)))
		}
	}
	return cycles
}

// dram takes L2 to start cold, and to keep whatever global memory is used again.
func (c *Constants) dram(w *Work) float64 {
	f := w.footprint()
	// Each half of the GPU has half of L2 near it.
	if f.local > L2Bytes/2 {
		f.read += w.LocalReads.Sectors / Unit * sectorBytes
		f.written += f.localEach * w.Threads * w.Blocks
	}
	bytes := float64(f.read) + max(float64(f.written)-times(c.Dirty, L2Bytes), 0)
	return bytes * ClockMHz / (c.DRAM * BandwidthGBs * 1e3)
}
