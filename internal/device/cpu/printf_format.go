package cpu

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/device/cpu/isa"
)

// A width or a precision is at most maxField, or absent. A width may be starred: taken from the values.
const (
	maxField = 4096
	absent   = -1
	starred  = -2
)

// conversionSyntax matches flags, width, precision, length and verb. A GPU takes a precision of * for plain text.
var conversionSyntax = regexp.MustCompile(`%([-+ #0]*)(\*|\d*)(\.\d*)?(hh|h|ll|l|z|j|t)?([diuoxXcspfFeEgGaA%])`)

// format is a parsed format string of printf.
type format struct {
	conversions []conversion
	rest        string
	values      int
}

// conversion is the text before a %, and what follows it. It prints as the GNU C library does, which formats for a GPU.
type conversion struct {
	before, flags, length string
	width, precision      int
	verb                  byte
}

func parseFormat(text string) *format {
	f, done := &format{}, 0
	for _, at := range conversionSyntax.FindAllStringSubmatchIndex(text, -1) {
		field := func(i int) string { return text[max(at[2*i], 0):max(at[2*i+1], 0)] }
		c := conversion{
			before: text[done:at[0]], flags: field(1), width: fieldValue(field(2)), precision: fieldValue(field(3)),
			length: field(4), verb: field(5)[0],
		}
		f.conversions, done = append(f.conversions, c), at[1]
		if c.verb != '%' {
			f.values += 1 + strings.Count(field(0), "*")
		}
	}
	f.rest = text[done:]
	return f
}

func fieldValue(text string) int {
	switch text {
	case "":
		return absent
	case "*":
		return starred
	}
	// Atoi gives 0 for no digits, and the largest number for too many.
	value, _ := strconv.Atoi(strings.TrimPrefix(text, "."))
	return min(value, maxField)
}

func (c *conversion) setWidth(width int) {
	if width < 0 {
		c.flags += "-"
	}
	c.width = min(max(width, -width), maxField)
}

func (c *conversion) has(flag string) bool { return strings.Contains(c.flags, flag) }

var lengthBits = map[string]uint8{"hh": 8, "h": 16, "": 32, "l": 64, "ll": 64, "z": 64, "j": 64, "t": 64}

func (c *conversion) valueType() isa.Type {
	switch c.verb {
	case 'd', 'i':
		return isa.Type{Kind: 's', Bits: lengthBits[c.length]}
	case 'u', 'o', 'x', 'X':
		return isa.Type{Kind: 'u', Bits: lengthBits[c.length]}
	case 'c':
		return isa.U32
	}
	return isa.U64
}

// pad fills the width with spaces or, where the flag asks and zeros allows, with zeros after the prefix.
func (c *conversion) pad(out []byte, prefix, body string, zeros bool) []byte {
	switch missing := max(c.width-len(prefix)-len(body), 0); {
	case c.has("-"):
		body += strings.Repeat(" ", missing)
	case c.has("0") && zeros:
		prefix += strings.Repeat("0", missing)
	default:
		prefix = strings.Repeat(" ", missing) + prefix
	}
	if 'A' <= c.verb && c.verb <= 'Z' {
		return append(out, strings.ToUpper(prefix+body)...)
	}
	return append(out, prefix+body...)
}

func (c *conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has("+"):
		return "+"
	case c.has(" "):
		return " "
	}
	return ""
}

func (c *conversion) appendString(out []byte, text string, null bool) []byte {
	if null && (c.precision == absent || c.precision >= len("(null)")) {
		text = "(null)"
	}
	if c.precision != absent {
		text = text[:min(len(text), c.precision)]
	}
	return c.pad(out, "", text, false)
}

func (c *conversion) append(out []byte, v uint64) []byte {
	switch c.verb {
	case 'c':
		return c.pad(out, "", string([]byte{byte(v)}), false)
	case 'd', 'i':
		return c.appendInteger(out, c.sign(int64(v) < 0), min(v, -v), 10)
	case 'u':
		return c.appendInteger(out, "", v, 10)
	case 'o':
		return c.appendInteger(out, "", v, 8)
	case 'x', 'X', 'p':
		switch {
		case v == 0 && c.verb == 'p':
			return c.pad(out, "", "(nil)", false)
		case v != 0 && (c.verb == 'p' || c.has("#")):
			return c.appendInteger(out, "0x", v, 16)
		}
		return c.appendInteger(out, "", v, 16)
	}
	return c.appendFloat(out, math.Float64frombits(v))
}

func (c *conversion) appendInteger(out []byte, prefix string, v uint64, base int) []byte {
	digits := strconv.FormatUint(v, base)
	if v == 0 && c.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(c.precision-len(digits), 0)) + digits
	if base == 8 && c.has("#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return c.pad(out, prefix, digits, c.precision == absent)
}

func (c *conversion) appendFloat(out []byte, x float64) []byte {
	prefix, verb, precision := c.sign(math.Signbit(x)), c.verb|('a'-'A'), c.precision
	if x = math.Abs(x); precision == absent {
		precision = 6
	}
	var text string
	switch {
	case math.IsNaN(x):
		return c.pad(out, prefix, "nan", false)
	case math.IsInf(x, 0):
		return c.pad(out, prefix, "inf", false)
	case verb == 'a':
		prefix, text = prefix+"0x", hexadecimal(x, c.precision)
	case verb == 'g' && c.has("#"):
		text = withAllDigits(x, max(precision, 1))
	default:
		text = strconv.FormatFloat(x, verb, precision, 64)
	}
	if c.has("#") && !strings.Contains(text, ".") {
		at := strings.IndexAny(text+"e", "ep")
		text = text[:at] + "." + text[at:]
	}
	return c.pad(out, prefix, text, true)
}

// withAllDigits is %g that keeps its trailing zeros.
func withAllDigits(x float64, digits int) string {
	text := strconv.FormatFloat(x, 'e', digits-1, 64)
	if exponent, _ := strconv.Atoi(text[strings.IndexByte(text, 'e')+1:]); exponent >= -4 && exponent < digits {
		return strconv.FormatFloat(x, 'f', digits-1-exponent, 64)
	}
	return text
}

// hexadecimal is %a. Unlike Go's, it normalises neither a subnormal number nor one that rounds up to 2.
func hexadecimal(x float64, precision int) string {
	const fractionDigits, leastExponent = 13, -1022
	exponent := 0
	if x != 0 {
		exponent = max(math.Ilogb(x), leastExponent)
	}
	kept := fractionDigits
	if precision != absent {
		kept = min(precision, fractionDigits)
	}
	digits := fmt.Sprintf("%0*x", 1+kept, uint64(math.RoundToEven(math.Ldexp(x, 4*kept-exponent))))
	fraction := digits[1:] + strings.Repeat("0", max(precision-kept, 0))
	if precision == absent {
		fraction = strings.TrimRight(fraction, "0")
	}
	return fmt.Sprintf("%sp%+d", strings.TrimSuffix(digits[:1]+"."+fraction, "."), exponent)
}
