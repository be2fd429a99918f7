package matrix_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/formula"
	"github.com/warpcup/warpcup/internal/matrix"
)

func buffer(t challenge.Type, shape ...formula.Formula) challenge.Buffer {
	return challenge.Buffer{Name: "A", Type: t, Shape: shape}
}

var floats, vector = buffer(challenge.F32, "m", "k"), buffer(challenge.F32, "n")

// read words what a file comes to.
func read(file, content string, b challenge.Buffer) string {
	m, err := matrix.Read(file, []byte(content), b, 1<<10)
	if err != nil {
		return err.Error()
	}
	values := make([]float64, m.Values.Len())
	m.Values.Load(values, 0)
	return strings.TrimSpace(fmt.Sprint(m.Shape, values, " ", strings.Join(m.Notes, " ")))
}

func npy[T int16 | float32 | float64](header string, order binary.ByteOrder, elements []T) string {
	data, _ := binary.Append(nil, order, elements)
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + string(data)
}

func TestAMatrixReadsTheSameHoweverItWasSaved(t *testing.T) {
	const want = "[2 3] [1 -2.5 3 4 5 600]"
	for _, content := range []string{
		"1 -2.5 3\n4 5 600", "2 3\n1 -2.5 3\n4 5 6e2\n", "2x3\n1\n-2.5\n3\n4\n5\n600\n", "2,3,\n1,-2.5,3\n4,5,600\n",
		"\ufeff1,-2.5,3\r\n\r\n4, 5, 600,\r\n", "1;-2,5;3\n4;5;600\n;;\n", "sep=;\na;b;c\n1;-2.5;3\n4;5;600", "1\t-2,5\t3\n4\t5\t600\t\n",
		"# from savetxt\n  1.0e+00  \u22122.5  3 # a row\n4 5 600", `"1","-2.5","3"` + "\n" + `"4","5","600"`, "[[1, -2.5, 3],\n [4, 5, 600]]",
		"\xff\xfe1\x00 \x00-\x002\x00.\x005\x00 \x003\x00\r\x004\x00 \x005\x00 \x006\x000\x000\x00",
	} {
		if got := read("a.txt", content, floats); got != want {
			t.Errorf("%q gives %s", content, got)
		}
	}
	for _, content := range []string{
		npy("{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }", binary.LittleEndian, []float64{1, -2.5, 3, 4, 5, 600}),
		npy("{'descr': '>f4', 'fortran_order': True, 'shape': (2L, 3L), }", binary.BigEndian, []float32{1, 4, -2.5, 5, 3, 600}),
	} {
		if got := read("a.NPY", content, floats); got != want {
			t.Errorf("%q gives %s", content, got)
		}
	}
}

func TestAVectorMayBeARowOrAColumn(t *testing.T) {
	for _, content := range []string{"1.5 -2 3", "1.5\n-2\n3", "3\n1.5 -2\n3", "3 1\n1.5\n-2\n3", "1 3\n1.5,-2,3"} {
		if got := read("a.dat", content, vector); got != "[3] [1.5 -2 3]" {
			t.Errorf("%q gives %s", content, got)
		}
	}
	if got := read("a.npy", npy("{'descr': '<i2', 'shape': (1, 2), }", binary.LittleEndian, []int16{-7, 9}), vector); got != "[2] [-7 9]" {
		t.Error(got)
	}
}

func TestADoubtfulFirstLineIsToldOf(t *testing.T) {
	for content, want := range map[string]string{
		"2 2\n1 2\n3 4":   "[2 2] [1 2 3 4] a.txt:1: taken as the dimensions 2×2",
		"3 2\n1.5 2\n3 4": "[3 2] [3 2 1.5 2 3 4] a.txt:1: taken as data",
		"3 2\n1 2\n3 4":   "[3 2] [3 2 1 2 3 4] a.txt:1: taken as data",
		"1 2\n3 4":        "[2 2] [1 2 3 4] a.txt:1: taken as data; if it gives the dimensions, write them as 1×2",
		"1×2\n3 4":        "[1 2] [3 4]",
		"0,1,2\n5,1,2":    "[2 3] [0 1 2 5 1 2] a.txt:1: taken as data",
		"1O\n0.5\n2":      "[2 1] [0.5 2] a.txt:1: taken as a heading",
		"1,250\t2,000\t3": "[1 3] [1.25 2 3] a.txt:1: commas are taken as decimal",
	} {
		if got := read("a.txt", content, floats); !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %s", content, got)
		}
	}
}

func TestABadFileIsRefusedWithItsLine(t *testing.T) {
	for _, c := range []struct {
		file, content string
		challenge.Buffer
		want string
	}{
		{"a.txt", "1 2 3\n\n4 5\n6 7 8", floats, "a.txt:3: this row has 2 values, and the one on line 1 has 3"},
		{"a.txt", "1 2\n3 4 5\n6 7", floats, "a.txt:2: this row has 3 values"},
		{"a.txt", "2 3\n1 2\n3 4 5 6", floats, "a.txt:2: this row has 2 values where 3 are expected"},
		{"a.txt", "3 3\n1 2 3\n4 5 6", floats, "a.txt:1: the dimensions 3×3 call for 9 values, and there are 6"},
		{"a.txt", "3x2\n1 2\n3 4", floats, "a.txt:1: the dimensions 3×2 call for 6 values"},
		{"a.txt", "2 3\n1 2 3\n4 5", floats, "a.txt:3: this row has 2 values where 3"},
		{"a.csv", "1,2,3\n4,,6", floats, "a.csv:2: cell 2 is empty"},
		{"a.csv", ",0,1\n0,1.5,2", floats, "index=False"},
		{"a.csv", "1,2,3\n4,five,6", floats, `a.csv:2: "five" is not a number`},
		{"a.csv", `1,"1,234",3`, floats, "a.csv:1: the comma in"},
		{"a.csv", "1.234;2;3\n4,5;6;7", floats, "a.csv:2: line 2 has a comma"},
		{"a.txt", "1 2 3\n4 nan 6", floats, "a.txt:2: NaN cannot be checked"},
		{"a.txt", "1 2 3\n4 1e39 6", floats, "a.txt:2: the type float cannot hold 1e+39"},
		{"a.txt", "7\n2.5\n1", buffer(challenge.I32, "n"), "a.txt:2: the type int cannot hold 2.5"},
		{"a.txt", "1 2 3\n4 5 6", vector, "a.txt:1: its shape is 2×3, and that of A is n"},
		{"a.csv", "#DIV/0!,2,3\r\n4,5,6", floats, "a.csv:1: #DIV/0! is a spreadsheet's error"},
		{"a.csv", "#NOTE! a comment\n1;2\n3;#N/A\r\n", floats, "a.csv:3: #N/A is a spreadsheet's error"},
		{"a.txt", "1\n#WERT!\n3", floats, "a.txt:2: #WERT! is a spreadsheet's error"},
		{"a.txt", "1073741824x1073741824x16", buffer(challenge.F32, "l", "m", "n"), "a.txt:1: its shape is 1×3"},
		{"a.txt", "# nothing\n", floats, "no numbers"},
		{"a.dat", "\x00\x00\x80\x3f", floats, "binary"},
		{"a.txt", strings.Repeat("1 2 3\n", 100), floats, "WARPCUP_MAX_DATA_BYTES"},
		{"a.csv", strings.Repeat("1,", 300), floats, "WARPCUP_MAX_DATA_BYTES"},
		{"a.csv", strings.Repeat("1,5;2,5\r", 150), floats, "WARPCUP_MAX_DATA_BYTES"},
		{"a.npy", npy("{'descr': '<f4', 'shape': ("+strings.Repeat("1,", 5000)+"), }", binary.LittleEndian, []float32{1}), floats, "not a NumPy"},
		{"a.npy", "1 2 3 4 5 6 7 8", floats, "not a NumPy array"},
		{"a.npy", npy("{'descr': '<c8', 'shape': (1, 1), }", binary.LittleEndian, []float32{1, 2}), floats, "not plain real numbers"},
		{"a.npy", npy("{'descr': '<f4', 'shape': (9999999999999999999999, 2), }", binary.LittleEndian, []float32{1}), floats, "it has 4"},
	} {
		if got := read(c.file, c.content, c.Buffer); !strings.Contains(got, c.want) {
			t.Errorf("%.60q gives %s, want %s", c.content, got, c.want)
		}
	}
}

func TestAsManyValuesAsTheLimitAllowsAreRead(t *testing.T) {
	for _, row := range []string{"1,5;2,5;3,5;4,5\n", "1.5e+03, 2, 3, 4 # 5 6 7\r\n", "[  1   2   3   4 ]\n", "1,2,3,4,\n"} {
		if got := read("a.txt", "64x4\n"+strings.Repeat(row, 64), floats); !strings.HasPrefix(got, "[64 4]") {
			t.Errorf("%q gives %s", row, got)
		}
	}
}

func TestWhatIsWrittenReadsBackBitForBit(t *testing.T) {
	for _, of := range []challenge.Type{challenge.F16, challenge.F32, challenge.F64, challenge.I32} {
		for seed := range 20 {
			shape := []int64{int64(1 + seed%4), int64(3 + seed/4)}
			values := of.Make(challenge.Elements(shape))
			for i, x := range rapid.SliceOfN(rapid.Float64Range(-6e4, 6e4), values.Len(), values.Len()).Example(seed) {
				values.Store(i, x+math.Pi)
			}
			for _, file := range []string{"a.npy", "a.dat", "a.txt", "a.csv"} {
				m, err := matrix.Read(file, matrix.Format(file, shape, values), buffer(of, "m", "k"), 1<<10)
				if err != nil || !slices.Equal(m.Shape, shape) || !slices.Equal(m.Values.Bytes, values.Bytes) {
					t.Fatalf("%s of %s, seed %d: %+v, %v", file, of, seed, m, err)
				}
			}
		}
	}
}

func TestSizesFollowFromTheFiles(t *testing.T) {
	catalog, _ := challenge.Load(challenges.Files)
	for _, c := range []struct{ challenge, first, second, want string }{
		{"gemm", "1 2 3\n4 5 6", "1 2 3 4\n1 2 3 4\n1 2 3 4", "m=2,n=4,k=3"},
		{"gemm", "1 2 3\n4 5 6", "", "m=2,n=4096,k=3"},
		{"gemm", "1 2 3\n4 5 6", "# B\n1 2 3\n4 5 6", "B.txt:2: B is 2×3, so k is 2, but A in A.txt is 2×3, so it is 3; B must be k×n"},
		{"gemm", "1 2\n3 4", "5 6\n7 8", "m=2,n=2,k=2"},
		{"gemm", "1 2 3\n4 5 6", "2 2\n1 2\n3 4", "m=2,n=2,k=3"},
		{"histogram", "0\n255\n256", "", "in.txt:3: in has 256, and its values must be from 0 to 255"},
		{"conv2d", "1 2 3", "1 2 3\n4 5 6", "must be at least 1"},
	} {
		ch, matrices := catalog.Find(c.challenge), map[string]*matrix.Matrix{}
		for i, content := range []string{c.first, c.second} {
			if b := ch.Buffers[i]; content != "" {
				matrices[b.Name], _ = matrix.Read(b.Name+".txt", []byte(content), b, 1<<10)
			}
		}
		if got := fmt.Sprint(matrix.Fit(ch, ch.Ranked, matrices, func(challenge.Size) error { return nil })); !strings.Contains(got, c.want) {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}
