package contest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own.
)

const (
	wallClock = "2006-01-02 15:04"
	day       = 24 * time.Hour
)

func parseZone(text string) (*time.Location, error) {
	name := strings.ReplaceAll(text, " ", "_")
	if strings.EqualFold(name, "utc") {
		return time.UTC, nil
	}
	// A short name such as EST keeps its offset all year, which few who type it mean.
	zone, err := time.LoadLocation(name)
	if err != nil || !strings.Contains(name, "/") {
		return nil, Refusal(quote(text) + " is not a time zone; give UTC, or a region and a city such as Europe/Berlin or America/New_York")
	}
	return zone, nil
}

var (
	spanText = regexp.MustCompile(`^(?:(\d{1,4})d)?((?:\d+(?:\.\d+)?[hms])*)$`)
	spanUnit = strings.NewReplacer(" ", "", "days", "d", "day", "d", "hours", "h", "hour", "h", "minutes", "m", "minute", "m", "min", "m")
)

// parseSpan reads "90m", "1h30m", "2 hours" or "7d".
func parseSpan(text string) (time.Duration, bool) {
	parts := spanText.FindStringSubmatch(spanUnit.Replace(strings.TrimPrefix(strings.ToLower(text), "+")))
	if parts == nil || parts[0] == "" {
		return 0, false
	}
	days, _ := strconv.Atoi(parts[1])
	rest, err := time.ParseDuration("0s" + parts[2])
	return time.Duration(days)*day + rest, err == nil && rest < 9999*day
}

// parseTime reads "now", a time with an offset, or a time on the zone's clocks. The zone is nil where none was named.
func parseTime(what, text string, zone *time.Location, now time.Time) (time.Time, error) {
	if strings.EqualFold(text, "now") {
		return now, nil
	}
	typed := strings.Replace(strings.Join(strings.Fields(text), " "), "T", " ", 1)
	for _, layout := range []string{"2006-1-2 15:04", "2006-1-2 15:04:05"} {
		for _, offset := range []string{"Z07:00", " Z07:00"} {
			if t, err := time.Parse(layout+offset, typed); err == nil {
				return t.UTC(), nil
			}
		}
		if wall, err := time.Parse(layout, typed); err == nil {
			return onClocks(what, wall, zone)
		}
	}
	return time.Time{}, Refusal(fmt.Sprintf("%s is %s; give a date and a 24-hour time such as %s, or a span such as 2h or 7d",
		what, quote(text), now.Add(day).Format("2006-01-02")+" 18:00"))
}

// onClocks refuses a time that the zone's clocks skip, or show twice.
func onClocks(what string, wall time.Time, zone *time.Location) (time.Time, error) {
	if zone == nil {
		return time.Time{}, Refusal(what + " is a time of day, so name the round's time zone too, such as Europe/Berlin or UTC")
	}
	var found []time.Time
	for _, near := range []time.Duration{-day, day} {
		_, offset := wall.Add(near).In(zone).Zone()
		t := wall.Add(-time.Duration(offset) * time.Second)
		if _, then := t.In(zone).Zone(); then == offset && (found == nil || !found[0].Equal(t)) {
			found = append(found, t)
		}
	}
	switch len(found) {
	case 0:
		return time.Time{}, Refusal(fmt.Sprintf("%s is %s, which the clocks in %s skip; choose another time", what, wall.Format(wallClock), zone))
	case 1:
		return found[0], nil
	}
	return time.Time{}, Refusal(fmt.Sprintf("%s is %s, which comes twice in %s; write %s or %s", what, wall.Format(wallClock), zone,
		found[0].In(zone).Format(wallClock+"Z07:00"), found[1].In(zone).Format(wallClock+"Z07:00")))
}

// formatTime returns what parseTime reads back, to the second.
func formatTime(t time.Time, zone *time.Location) string {
	layout := wallClock
	if t.Second() != 0 {
		layout += ":05"
	}
	text := t.In(zone).Format(layout)
	if _, err := parseTime("", text, zone, t); err != nil {
		return t.In(zone).Format(layout + "Z07:00")
	}
	return text
}
