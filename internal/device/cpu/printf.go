package cpu

import (
	"math"
	"unsafe"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
)

// maxStringBytes bounds a format, and a string that it prints.
const maxStringBytes = 4096

// print is vprintf. Its result is the number of values that it printed, or -1 for a null format.
func (m *machine) print(s *step) {
	formats, arguments := m.values(s.a, 0), m.values(s.b, 1)
	var f *format
	var parsed uint64
	for lane := range m.active.lanes {
		if f == nil || formats[lane] != parsed {
			parsed = formats[lane]
			text := m.text(parsed, lane)
			m.spent += printCharge * int64(len(text))
			f = parseFormat(text)
		}
		m.spent += printCharge
		m.result[lane] = uint64(f.values)
		if parsed == 0 {
			m.result[lane] = math.MaxUint32
		}
		if m.module.device.config.Output != nil && len(m.batch.output) < m.batch.room {
			m.batch.output = m.appendFormatted(m.batch.output, f, arguments[lane], lane)
		}
	}
	m.setValues(s.dst, m.result)
}

// peek reads at a generic address, and gives 0 where there is nothing: a GPU formats on the host, and does not fault either.
func (m *machine) peek(address uint64, t isa.Type, lane int) uint64 {
	r, start := m.locate(lower.Generic, address)
	bytes := uint64(t.Bytes())
	if r == nil || r.size < bytes || address-start > r.size-bytes || address%bytes != 0 {
		return 0
	}
	return m.placeIn(unsafe.Pointer(&r.data[0]), r.space == ptx.Local, r.space == ptx.Shared, address-start, lane).read(t, 0)
}

func (m *machine) text(address uint64, lane int) string {
	var text []byte
	for len(text) < maxStringBytes {
		c := byte(m.peek(address+uint64(len(text)), isa.Type{Kind: 'u', Bits: 8}, lane))
		if c == 0 {
			break
		}
		text = append(text, c)
	}
	return string(text)
}

// appendFormatted prints the values that lie at an address, each aligned to its size.
func (m *machine) appendFormatted(out []byte, f *format, values uint64, lane int) []byte {
	next := func(t isa.Type) uint64 {
		size := uint64(max(t.Bytes(), wordBytes))
		values = roundUp(values, size) + size
		return m.peek(values-size, t, lane)
	}
	for _, c := range f.conversions {
		if out = append(out, c.before...); len(out) >= m.batch.room {
			return out
		}
		if c.width == starred {
			c.setWidth(int(int32(next(isa.S32))))
		}
		switch c.verb {
		case '%':
			out = append(out, '%')
		case 's':
			address := next(isa.U64)
			out = c.appendString(out, m.text(address, lane), address == 0)
		default:
			out = c.append(out, next(c.valueType()))
		}
	}
	return append(out, f.rest...)
}
