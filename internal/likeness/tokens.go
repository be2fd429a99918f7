package likeness

import (
	"hash/maphash"
	"iter"
	"regexp"
	"strings"
	"text/scanner"
	"unicode"
)

type token struct {
	// text is a hash, which is the same for every name that the author chose.
	text uint64
	// back says how many tokens ago such a name last stood, or is 0.
	back int32
	line int32
}

type language struct {
	// stretch is the fewest tokens in a row that count as shared: about a statement, or four instructions.
	stretch int
	// inNames are the marks that a name may hold.
	inNames string
	// fixed are the words that no author can rename.
	fixed map[string]bool
	// idle are the words that begin a line that says nothing about the code.
	idle map[string]bool
}

var (
	cuda = language{
		stretch: 14,
		inNames: "_$",
		fixed: words(`if else for while do switch case break continue return goto struct class template typename sizeof
			void bool char short int long unsigned float double half __half size_t float2 float4 double2 int2 int4 dim3
			threadIdx blockIdx blockDim gridDim __global__ __device__ __shared__ __constant__ __launch_bounds__ asm
			__syncthreads __syncwarp __threadfence __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync atomicAdd`),
	}
	ptx = language{
		stretch: 18,
		inNames: "_$%.",
		fixed:   words("bra call ret exit"),
		idle:    words(".version .target .address_size .file .loc"),
	}
	// Words and marks that can be added or left out at will are not read.
	unread = words(`, \ { } extern "C" const constexpr volatile static inline __forceinline__ __restrict__ __restrict`)

	ptxHeader = regexp.MustCompile(`^(?s:\s|\x{FEFF}|//[^\n]*|/\*.*?\*/)*\.version\s`)
	seed      = maphash.MakeSeed()
)

func words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

func languageOf(source string) language {
	if ptxHeader.MatchString(source) {
		return ptx
	}
	return cuda
}

func (l language) scanner(source string) *scanner.Scanner {
	s := new(scanner.Scanner).Init(strings.NewReader(source))
	s.Mode &^= scanner.ScanRawStrings
	s.Error = func(*scanner.Scanner, string) {} // Go's rules for literals are near enough
	s.IsIdentRune = func(r rune, i int) bool {
		return unicode.IsLetter(r) || i > 0 && unicode.IsDigit(r) || strings.ContainsRune(l.inNames, r)
	}
	return s
}

// parts yields the tokens of each function, and of each declaration and # line outside one.
func (l language) parts(source string) iter.Seq[[]token] {
	return func(yield func([]token) bool) {
		var part []token
		var depth, idleLine, directiveLine int
		last := map[string]int{}
		end := func() bool {
			whole := part
			part, last, directiveLine = nil, map[string]int{}, 0
			return len(whole) == 0 || yield(whole)
		}
		s := l.scanner(source)
		for kind := s.Scan(); kind != scanner.EOF; kind = s.Scan() {
			text := s.TokenText()
			if directiveLine != 0 && s.Line != directiveLine && !end() {
				return
			}
			switch {
			case l.idle[text]:
				idleLine = s.Line
			case kind == '#' && depth == 0:
				directiveLine = s.Line
			case kind == '{':
				depth++
			case kind == '}':
				depth = max(0, depth-1)
			}
			if s.Line != idleLine && !unread[text] {
				t := token{line: int32(s.Line)}
				if kind != scanner.Ident || l.fixed[text] || strings.Contains(text, ".") {
					t.text = maphash.String(seed, text)
				} else {
					if at, seen := last[text]; seen {
						t.back = int32(len(part) - at)
					}
					last[text] = len(part)
				}
				part = append(part, t)
			}
			if depth == 0 && (kind == '}' || kind == ';') && !end() {
				return
			}
		}
		end()
	}
}
