package formula

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	spacedSign = regexp.MustCompile(`\s*(\.\.+|[:^]|\*\*)\s*`)
	span       = regexp.MustCompile(`^([^.:]+)\.{2,3}([^.:]+)(?::(.+))?$`)
	power      = regexp.MustCompile(`^(\d+)(?:\^|\*\*)(\d+)$`)
	whole      = regexp.MustCompile(`^-?(0|[1-9]\d*)$`)
)

// Series reads a list of whole numbers and ranges, and returns each number once, in the order given.
// "2^5..2^8" doubles, "16..64:16" adds, and both end with their last number. It refuses more than most numbers.
func Series(text string, most int) ([]int64, error) {
	var numbers []int64
	text = spacedSign.ReplaceAllString(norm.NFKC.String(text), "$1")
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t,;[]{}()\"'", r) }) {
		first, last, step, err := parseSpan(item)
		if err != nil {
			return nil, err
		}
		for n := first; ; {
			if !slices.Contains(numbers, n) {
				numbers = append(numbers, n)
			}
			if len(numbers) > most {
				return nil, fmt.Errorf("it has more than the limit of %d numbers", most)
			}
			if n == last {
				break
			}
			n = min(n+cmp.Or(step, n), last)
		}
	}
	if numbers == nil {
		return nil, fmt.Errorf("%q has no number; write a list such as 16,32 or a range such as 2^5..2^12", text)
	}
	return numbers, nil
}

// parseSpan returns a step of 0 for a range that doubles.
func parseSpan(item string) (first, last, step int64, err error) {
	parts := span.FindStringSubmatch(item)
	if parts == nil {
		first, err = parseNumber(item)
		return first, first, 0, err
	}
	for i, into := range []*int64{&first, &last, &step} {
		if parts[i+1] != "" && err == nil {
			*into, err = parseNumber(parts[i+1])
		}
	}
	switch {
	case err != nil:
	case last < first:
		err = fmt.Errorf("%s runs downwards; put the smaller number first", item)
	case parts[3] != "" && step < 1:
		err = fmt.Errorf("the step of %s must be at least 1", item)
	case step == 0 && first < 1:
		err = fmt.Errorf("%s cannot double from %d; give a step, as in %[1]s:1", item, first)
	}
	return first, last, step, err
}

func parseNumber(text string) (int64, error) {
	var value float64
	if parts := power.FindStringSubmatch(text); parts != nil {
		base, _ := strconv.ParseFloat(parts[1], 64)
		exponent, _ := strconv.ParseFloat(parts[2], 64)
		value = math.Pow(base, exponent)
	} else if whole.MatchString(text) {
		value, _ = strconv.ParseFloat(text, 64)
	} else {
		return 0, fmt.Errorf("%.40q is not a whole number such as 1024 or 2^10, with no thousands separator, "+
			"or a range such as 2^5..2^12 or 100..500:100", text)
	}
	if math.Abs(value) > 1<<40 {
		return 0, fmt.Errorf("%.40s is larger than 2^40", text)
	}
	return int64(math.Round(value)), nil
}
