package simd

import "unsafe"

// Lane is the storage of one thread's value.
type Lane interface{ uint32 | uint64 }

func chunkAt[T Lane](data unsafe.Pointer, lane int) *[Chunk]T {
	return (*[Chunk]T)(unsafe.Add(data, lane*int(unsafe.Sizeof(T(0)))))
}

func (s *Source) start(chunk int) int {
	return int(*(*uint32)(unsafe.Add(unsafe.Pointer(s.Table), 4*chunk)))
}

// ChunkOf returns chunk i of a source whose lanes are Ts.
func ChunkOf[T Lane](s *Source, i int) *[Chunk]T { return chunkAt[T](s.Data, s.start(i)) }

// widen returns a chunk of the source in 64-bit lanes, using room if it must.
func (s *Source) widen(chunk int, room *[Chunk]uint64) *[Chunk]uint64 {
	if s.Wide {
		return ChunkOf[uint64](s, chunk)
	}
	for i, v := range ChunkOf[uint32](s, chunk) {
		room[i] = uint64(v)
	}
	return room
}

// Map applies any function of the first arity sources, whatever their widths, one lane at a time.
func Map(o *Operands, arity int, f func(a, b, c uint64) uint64) {
	var room [3][Chunk]uint64
	b, c := &room[1], &room[2]
	for chunk := range o.Chunks {
		a := o.A.widen(chunk, &room[0])
		if arity > 1 {
			b = o.B.widen(chunk, &room[1])
		}
		if arity > 2 {
			c = o.C.widen(chunk, &room[2])
		}
		if o.Wide {
			dst := chunkAt[uint64](o.Dst, chunk*Chunk)
			for i := range dst {
				dst[i] = f(a[i], b[i], c[i])
			}
			continue
		}
		dst := chunkAt[uint32](o.Dst, chunk*Chunk)
		for i := range dst {
			dst[i] = uint32(f(a[i], b[i], c[i]))
		}
	}
}

func copyChunks[T Lane](o *Operands) {
	for chunk := range o.Chunks {
		*chunkAt[T](o.Dst, chunk*Chunk) = *ChunkOf[T](&o.A, chunk)
	}
}

func fetchSame[T Lane](dst, src unsafe.Pointer, offsets *int32, chunks int) {
	for chunk, offset := range unsafe.Slice(offsets, chunks) {
		v := *(*T)(unsafe.Add(src, offset))
		d := chunkAt[T](dst, chunk*Chunk)
		d[0], d[1], d[2], d[3] = v, v, v, v
		d[4], d[5], d[6], d[7] = v, v, v, v
	}
}

func fetchConsecutive[T Lane](dst, src unsafe.Pointer, offsets *int32, chunks int) {
	for chunk, offset := range unsafe.Slice(offsets, chunks) {
		*chunkAt[T](dst, chunk*Chunk) = *(*[Chunk]T)(unsafe.Add(src, offset))
	}
}

// fetchScattered serves every processor, since gather instructions are no faster than scalar loads.
func fetchScattered[T Lane](dst, src unsafe.Pointer, offsets *int32, chunks int) {
	lanes := unsafe.Slice((*T)(dst), chunks*Chunk)
	for i, offset := range unsafe.Slice(offsets, len(lanes)) {
		lanes[i] = *(*T)(unsafe.Add(src, offset))
	}
}
