package discordtest

import (
	"errors"
	"fmt"
	"unicode/utf16"
)

// rules collects the ways in which a body breaks Discord's rules.
type rules []error

func (r *rules) require(holds bool, format string, args ...any) {
	if !holds {
		*r = append(*r, fmt.Errorf(format, args...))
	}
}

// text checks a length in UTF-16 units, the stricter reading, and returns it.
func (r *rules) text(what, text string, least, most int) int {
	units := len(utf16.Encode([]rune(text)))
	r.require(least <= units && units <= most, "%s is %d long and must be %d to %d", what, units, least, most)
	return units
}

func (r *rules) count(what string, n, most int) {
	r.require(n <= most, "there are %d %s and the limit is %d", n, what, most)
}

func (r *rules) err() error { return errors.Join(*r...) }
