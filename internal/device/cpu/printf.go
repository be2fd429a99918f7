package cpu

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unsafe"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
	"github.com/warpcup/warpcup/internal/device/cpu/lower"
	"github.com/warpcup/warpcup/internal/ptx"
)

// maxStringBytes bounds a format, and a string that it prints.
const maxStringBytes = 4096

// conversion matches one of a format's conversions: flags, width, precision, length and verb.
var conversion = regexp.MustCompile(`%([-+ #0]*)(\d{0,3})(\.\d{0,3})?(hh|h|ll|l|z|j|t)?([diuoxXcspfFeEgGaA%])`)

// format is a parsed format string.
type format struct {
	text string
	// conversions has the indices of conversion's matches.
	conversions [][]int
	values      int
}

// print is vprintf. Its result is the number of values that it printed.
func (m *machine) print(s *step) {
	formats, arguments := m.values(s.a, 0), m.values(s.b, 1)
	var f *format
	var parsed uint64
	for lane := range m.active.lanes {
		if f == nil || formats[lane] != parsed {
			parsed = formats[lane]
			f = m.parseFormat(m.text(parsed, lane))
		}
		m.spent += printCharge
		m.result[lane] = uint64(f.values)
		if m.module.device.config.Output != nil && len(m.batch.output) < m.batch.room {
			m.batch.output = m.appendFormatted(m.batch.output, f, arguments[lane], lane)
		}
	}
	m.setValues(s.dst, m.result)
}

func (m *machine) parseFormat(text string) *format {
	m.spent += printCharge * int64(len(text))
	f := &format{text: text, conversions: conversion.FindAllStringSubmatchIndex(text, -1)}
	for _, c := range f.conversions {
		if text[c[1]-1] != '%' {
			f.values++
		}
	}
	return f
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
	done := 0
	for _, indices := range f.conversions {
		out = append(out, f.text[done:indices[0]]...)
		done = indices[1]
		field := func(i int) string { return f.text[max(indices[2*i], 0):max(indices[2*i+1], 0)] }
		c := specifier{flags: field(1), width: field(2), precision: field(3), length: field(4), verb: field(5)[0]}
		if c.verb == '%' {
			out = append(out, '%')
			continue
		}
		t := c.valueType()
		size := uint64(max(t.Bytes(), wordBytes))
		values = (values + size - 1) &^ (size - 1)
		v := m.peek(values, t, lane)
		values += size
		if c.verb == 's' {
			out = fmt.Appendf(out, "%"+c.flags+c.width+c.precision+"s", m.text(v, lane))
		} else {
			out = c.append(out, v)
		}
	}
	return append(out, f.text[done:]...)
}

// specifier is the parts of one conversion.
type specifier struct {
	flags, width, precision, length string
	verb                            byte
}

var lengthBits = map[string]uint8{"hh": 8, "h": 16, "": 32, "l": 64, "ll": 64, "z": 64, "j": 64, "t": 64}

func (c specifier) valueType() isa.Type {
	switch c.verb {
	case 'd', 'i':
		return isa.Type{Kind: 's', Bits: lengthBits[c.length]}
	case 'u', 'o', 'x', 'X', 'c':
		return isa.Type{Kind: 'u', Bits: lengthBits[c.length]}
	}
	return isa.U64
}

func (c specifier) append(out []byte, v uint64) []byte {
	prefix := "%" + c.flags + c.width + c.precision
	switch c.verb {
	case 'd', 'i':
		return fmt.Appendf(out, prefix+"d", int64(v))
	case 'u':
		return fmt.Appendf(out, prefix+"d", v)
	case 'o', 'x', 'X':
		return fmt.Appendf(out, prefix+string(c.verb), v)
	case 'c':
		return c.pad(out, string([]byte{byte(v)}))
	case 'p':
		return c.pad(out, "0x"+strconv.FormatUint(v, 16))
	}
	x := math.Float64frombits(v)
	switch {
	case math.IsNaN(x), math.IsInf(x, 0):
		return c.pad(out, strings.ToLower(strings.TrimPrefix(fmt.Sprint(x), "+")))
	case c.verb == 'a', c.verb == 'A':
		return fmt.Appendf(out, prefix+string(c.verb+'x'-'a'), x)
	case c.precision == "":
		prefix += ".6"
	}
	return fmt.Appendf(out, prefix+string(c.verb), x)
}

func (c specifier) pad(out []byte, text string) []byte {
	return fmt.Appendf(out, "%"+strings.ReplaceAll(c.flags, "0", "")+c.width+"s", text)
}
