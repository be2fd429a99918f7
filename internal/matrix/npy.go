package matrix

import (
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/x448/float16"

	"github.com/warpcup/warpcup/internal/challenge"
)

const (
	npyMagic = "\x93NUMPY"
	// maxHeaderBytes is where numpy.load also stops.
	maxHeaderBytes = 10000
)

var (
	npyType   = regexp.MustCompile(`'descr':\s*'([<>|=]?)(f[248]|[iu][1248]|b1)'`)
	npyShape  = regexp.MustCompile(`'shape':\s*\(([\dL,\s]*)\)`)
	npyColumn = regexp.MustCompile(`'fortran_order':\s*True`)
	digits    = regexp.MustCompile(`\d+`)
	npyCodes  = map[challenge.Type]string{challenge.F16: "f2", challenge.F32: "f4", challenge.F64: "f8", challenge.I32: "i4"}
)

// cutHeader parts a file into its dictionary and its elements.
func cutHeader(data []byte) (header string, elements []byte, ok bool) {
	const versionEnd, longest = 8, 12
	if len(data) < longest || string(data[:len(npyMagic)]) != npyMagic {
		return "", nil, false
	}
	start, length := int64(longest), int64(binary.LittleEndian.Uint32(data[versionEnd:]))
	if data[len(npyMagic)] == 1 {
		start, length = start-2, length&math.MaxUint16
	}
	if length > maxHeaderBytes || start+length > int64(len(data)) {
		return "", nil, false
	}
	return string(data[start : start+length]), data[start+length:], true
}

func (m *Matrix) readNPY(data []byte, maxBytes int64) error {
	header, elements, ok := cutHeader(data)
	kind, shape := npyType.FindStringSubmatch(header), npyShape.FindStringSubmatch(header)
	switch {
	case !ok || shape == nil:
		return m.errorAt(0, "it is not a NumPy array; write it with numpy.save, or give text the extension .txt")
	case kind == nil:
		return m.errorAt(0, "its elements are not plain real numbers; convert them with .astype('float32')")
	}
	count := 1.0
	for _, extent := range digits.FindAllString(shape[1], -1) {
		n, _ := strconv.ParseInt(extent, 10, 64) // the largest, where it overflows
		m.Shape, count = append(m.Shape, n), count*float64(n)
	}
	width := int(kind[2][1] - '0')
	switch {
	case count == 0:
		return m.errorAt(0, "the array is empty")
	case count*float64(width) != float64(len(elements)):
		return m.errorAt(0, "its shape is %s, which takes %.0f bytes, and it has %d; save it again",
			dimensions(m.Shape), count*float64(width), len(elements))
	case count*float64(m.Values.Type.Bytes()) > float64(maxBytes):
		return m.errorAt(0, "%s", tooLarge(maxBytes))
	}

	m.Values = m.Values.Type.Make(int64(count))
	byColumns := npyColumn.MatchString(header)
	for i := range int(count) {
		var element [8]byte
		if copy(element[:], elements[i*width:][:width]); kind[1] == ">" {
			slices.Reverse(element[:width])
		}
		index := i
		if byColumns {
			index = rowMajor(i, m.Shape)
		}
		if err := m.store(index, decode(kind[2], binary.LittleEndian.Uint64(element[:]))); err != nil {
			return err
		}
	}
	return nil
}

// rowMajor turns an index whose first axis is the fastest into one whose last is.
func rowMajor(index int, shape []int64) (turned int) {
	for _, extent := range shape {
		turned, index = turned*int(extent)+index%int(extent), index/int(extent)
	}
	return turned
}

func decode(kind string, bits uint64) float64 {
	switch unused := 64 - 8*(kind[1]-'0'); {
	case kind == "f2":
		return float64(float16.Frombits(uint16(bits)).Float32())
	case kind == "f4":
		return float64(math.Float32frombits(uint32(bits)))
	case kind == "f8":
		return math.Float64frombits(bits)
	case kind[0] == 'i':
		return float64(int64(bits<<unused) >> unused)
	}
	return float64(bits)
}

func formatNPY(shape []int64, values challenge.Values) []byte {
	const version, before, alignment = "\x01\x00", 10, 64
	header := fmt.Sprintf("{'descr': '<%s', 'fortran_order': False, 'shape': (%s,), }",
		npyCodes[values.Type], strings.ReplaceAll(dimensions(shape), "×", ", "))
	header += strings.Repeat(" ", alignment-1-(before+len(header))%alignment) + "\n"
	return slices.Concat(binary.LittleEndian.AppendUint16([]byte(npyMagic+version), uint16(len(header))), []byte(header), values.Bytes)
}
