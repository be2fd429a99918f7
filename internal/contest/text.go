package contest

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The longest texts that people may give, in characters.
const (
	MaxNameLength   = 32
	MaxTitleLength  = 80
	MaxReasonLength = 300
)

// quote shows the start of a person's text in a message.
func quote(text string) string { return strconv.Quote(fmt.Sprintf("%.80s", text)) }

// line returns a person's text as one printable line, or refuses it as what.
func line(what, text string, limit int) (string, error) {
	text = strings.Join(strings.Fields(text), " ")
	switch {
	case utf8.RuneCountInString(text) > limit:
		return "", Refusal(fmt.Sprintf("%s may have at most %d characters", what, limit))
	case !utf8.ValidString(text) || strings.ContainsFunc(text, misleads):
		return "", Refusal(what + " holds a character that cannot be shown; type it again")
	}
	return text, nil
}

func misleads(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }

// reasonFor insists on a reason, since the audit log is what makes an act defensible.
func reasonFor(text string) (string, error) {
	reason, err := line("a reason", text, MaxReasonLength)
	if err == nil && reason == "" {
		err = Refusal("give a reason, which goes into the audit log")
	}
	return reason, err
}
