package contest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/report"
)

// None clears Hidden, Freeze, Prizes or Beat of a RoundSpec.
const None = "none"

// RoundSpec is a round as an organiser types it, in any front end. An empty field keeps its value, or takes its default.
type RoundSpec struct {
	// Name is for addresses and commands: "spring-2027". It cannot be changed.
	Name  string
	Title string
	// Challenges and Hidden are lists of names: "matmul, scan". Those that are hidden need not be listed twice.
	Challenges, Hidden string
	// Device is a part of a model's name. The default is the competition's.
	Device string
	// Zone is such as "Europe/Berlin".
	Zone string
	// Opens is "now" (the default), "2027-01-15 18:00", or a span from now: "2h", "7d".
	Opens string
	// Closes is a time, or a span from the opening. Freeze is a time, or a span before the close.
	Closes, Freeze string
	// Prizes are by place: "overall: a GPU, a mug; matmul: $50; each: a sticker".
	// With none, the first three of each challenge and overall win the honour alone.
	Prizes string
	// Beat holds times to beat: "matmul=250us, scan=1.2ms".
	Beat string
}

// Spec returns the text that gives the round, for a form that edits it. What the round lacks is empty.
func (r Round) Spec() RoundSpec {
	zone := r.Location()
	s := RoundSpec{
		Name: r.Name, Title: r.Title, Challenges: strings.Join(r.ChallengeNames(), ", "), Device: r.Device.Name, Zone: r.Zone,
		Opens: formatTime(r.Opens, zone), Closes: formatTime(r.Closes, zone), Prizes: formatPrizes(r.Prizes),
	}
	if !r.Freezes.IsZero() {
		s.Freeze = formatTime(r.Freezes, zone)
	}
	var hidden, beat []string
	for _, ch := range r.Challenges {
		if ch.Hidden {
			hidden = append(hidden, ch.Name)
		}
		if ch.BeatUS > 0 {
			beat = append(beat, ch.Name+"="+strconv.FormatFloat(ch.BeatUS, 'f', -1, 64)+"us")
		}
	}
	s.Hidden, s.Beat = strings.Join(hidden, ", "), strings.Join(beat, ", ")
	return s
}

// over fills what s lacks from under, and then empties what is None.
func (s RoundSpec) over(under RoundSpec) RoundSpec {
	keep := func(given, kept string) string { return cmp.Or(strings.TrimSpace(given), kept) }
	optional := func(given, kept string) string {
		if strings.EqualFold(keep(given, ""), None) {
			return ""
		}
		return keep(given, kept)
	}
	return RoundSpec{
		Name: strings.ToLower(keep(s.Name, under.Name)), Title: keep(s.Title, under.Title), Challenges: keep(s.Challenges, under.Challenges),
		Device: keep(s.Device, under.Device), Zone: keep(s.Zone, under.Zone),
		Opens: keep(s.Opens, under.Opens), Closes: keep(s.Closes, under.Closes), Freeze: optional(s.Freeze, under.Freeze),
		Hidden: optional(s.Hidden, under.Hidden), Prizes: optional(s.Prizes, under.Prizes), Beat: optional(s.Beat, under.Beat),
	}
}

var roundName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,31}$`)

// parse takes a spec that has been through over.
func (s RoundSpec) parse(catalog *catalog, devices []report.Device, now time.Time) (r Round, err error) {
	if r.Name = s.Name; !roundName.MatchString(r.Name) || slices.Contains([]string{AllTime, "new"}, r.Name) {
		return r, Refusal(quote(r.Name) + " cannot name a round; give at most 32 letters, digits and hyphens that start with a letter, " +
			"such as spring-2027, and put anything else in its title")
	}
	if r.Title, err = line("a title", cmp.Or(s.Title, s.Name), MaxTitleLength); err != nil {
		return r, err
	}
	if r.Challenges, err = s.parseChallenges(catalog); err != nil {
		return r, err
	}
	if err := s.parseTimes(&r, now); err != nil {
		return r, err
	}
	if r.Device, err = findDevice(devices, s.Device); err != nil {
		return r, err
	}
	if r.Prizes, err = parsePrizes(s.Prizes, r); err != nil {
		return r, err
	}
	return r, s.parseBeat(&r)
}

func listed(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(",; \t\r\n", r) })
}

// parseChallenges lets a hidden challenge be named before its folder is there, so that it is never on show.
func (s RoundSpec) parseChallenges(catalog *catalog) ([]RoundChallenge, error) {
	var r Round
	hidden := listed(s.Hidden)
	for _, typed := range append(listed(s.Challenges), hidden...) {
		next := RoundChallenge{Name: typed, Hidden: slices.Contains(hidden, typed)}
		if ch, err := catalog.find(typed); err == nil {
			next.Name = ch.Name
		} else if !next.Hidden || challenge.CheckName(typed) != nil {
			return nil, Refusal(err.Error())
		}
		if i := slices.Index(r.ChallengeNames(), next.Name); i < 0 {
			r.Challenges = append(r.Challenges, next)
		} else if next.Hidden {
			r.Challenges[i] = next
		}
	}
	if len(r.Challenges) == 0 {
		return nil, Refusal("a round needs challenges; choose among: " + strings.Join(catalog.open.Names(), ", "))
	}
	return r.Challenges, nil
}

func (s RoundSpec) parseTimes(r *Round, now time.Time) (err error) {
	if s.Closes == "" {
		return Refusal("a round needs a close; give the date and time at which it closes, or a span from its opening such as 2h or 7d")
	}
	var zone *time.Location
	if s.Zone != "" {
		if zone, err = parseZone(s.Zone); err != nil {
			return err
		}
	}
	r.Zone = zone.String()
	read := func(what, text string, from time.Time, direction time.Duration) (time.Time, error) {
		if span, ok := parseSpan(text); ok {
			return from.Add(direction * span), nil
		}
		return parseTime(what, text, zone, now)
	}
	if r.Opens, err = read("the opening", cmp.Or(s.Opens, "now"), now, 1); err != nil {
		return err
	}
	if r.Closes, err = read("the close", s.Closes, r.Opens, 1); err != nil || s.Freeze == "" {
		return err
	}
	r.Freezes, err = read("the freeze", s.Freeze, r.Closes, -1)
	return err
}

// findDevice takes the devices that the competition has used, its own first.
func findDevice(devices []report.Device, text string) (report.Device, error) {
	if len(devices) == 0 {
		return report.Device{}, Refusal("no device is known yet; start warpcup serve, or a worker, once on the one that is to be used")
	}
	var names []string
	var found []report.Device
	for _, d := range devices {
		if text == "" || strings.EqualFold(d.Name, text) {
			return d, nil
		}
		if names = append(names, d.Name); strings.Contains(strings.ToLower(d.Name+"\n"+string(d.Kind)), strings.ToLower(text)) {
			found = append(found, d)
		}
	}
	if len(found) != 1 {
		return report.Device{}, Refusal(fmt.Sprintf("%s is not one device that this competition has used; choose among: %s; "+
			"or start a worker on the new one", quote(text), strings.Join(names, "; ")))
	}
	return found[0], nil
}

var beatItem = regexp.MustCompile(`^(?:([\w-]+)\s*[=:]\s*)?([\d.]+)\s*([nuµμm]?s)$`)

func (s RoundSpec) parseBeat(r *Round) error {
	for item := range strings.FieldsFuncSeq(strings.ToLower(s.Beat), func(r rune) bool { return strings.ContainsRune(",;\n", r) }) {
		item = strings.TrimSpace(item)
		var limit time.Duration
		parts := beatItem.FindStringSubmatch(item)
		if parts != nil {
			limit, _ = time.ParseDuration(parts[2] + parts[3])
		}
		if limit <= 0 || parts[1] == "" && len(r.Challenges) > 1 {
			return Refusal(fmt.Sprintf("%s is not a time to beat; write such as %s=250us or %[2]s=1.5ms", quote(item), r.Challenges[0].Name))
		}
		i, err := r.indexOf(cmp.Or(parts[1], r.Challenges[0].Name))
		if err != nil {
			return err
		}
		r.Challenges[i].BeatUS = float64(limit) / float64(time.Microsecond)
	}
	return nil
}

// indexOf finds one of the round's challenges by a name as it was typed.
func (r Round) indexOf(typed string) (int, error) {
	plain := strings.NewReplacer("_", "-").Replace
	i := slices.IndexFunc(r.Challenges, func(ch RoundChallenge) bool { return strings.EqualFold(plain(ch.Name), plain(typed)) })
	if i < 0 {
		return 0, Refusal(fmt.Sprintf("the round has no challenge %s for a prize or a time to beat; it has %s",
			quote(typed), strings.Join(r.ChallengeNames(), ", ")))
	}
	return i, nil
}
