package contest_test

import (
	"cmp"
	"reflect"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
)

var newYear = time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)

func atNewYear(cfg *contest.Config) { cfg.Now = func() time.Time { return newYear } }

func TestARoundIsReadAsTypedAndGivenBack(t *testing.T) {
	c := contesttest.Start(t, atNewYear)
	r := c.OpenRound(contest.RoundSpec{
		Name: " Spring ", Title: "Spring  cup", Challenges: "MatMul vector_add", Hidden: "vector_add, secret", Device: "gpu",
		Zone: "America/New York", Opens: "2027-3-13 18:00", Closes: "2027-03-14T18:00", Freeze: "1 hour",
		Prizes: "Overall: $1,000,000, a mug,a pen\nmatmul: 1st: cake;", Beat: "matmul=250 µs, vector_add: 1.5ms",
	})
	want := contest.RoundSpec{
		Name: "spring", Title: "Spring cup", Challenges: "matmul, vector-add, secret", Hidden: "vector-add, secret", Device: "Test GPU",
		Zone: "America/New_York", Opens: "2027-03-13 18:00", Closes: "2027-03-14 18:00", Freeze: "2027-03-14 17:00",
		Prizes: "overall: $1,000,000, a mug, a pen; matmul: 1st: cake", Beat: "matmul=250us, vector-add=1500us",
	}
	if r.Spec() != want || r.Closes.Sub(r.Opens) != 23*time.Hour || len(r.Prizes) != 4 || r.When(r.Closes) != "Sun 14 Mar 2027, 18:00 EDT" {
		t.Fatalf("the round is %+v", r)
	}
	if again := must(c.EditRound(t.Context(), organiser, r.Spec(), "")); !reflect.DeepEqual(again, r) {
		t.Errorf("its own text gives %+v", again)
	}
	edit := contest.RoundSpec{Name: "spring", Zone: "UTC", Freeze: "None", Prizes: "each: a pen"}
	moved := must(c.EditRound(t.Context(), organiser, edit, ""))
	if !moved.Closes.Equal(r.Closes) || !moved.Freezes.IsZero() || len(moved.Prizes) != 3 || moved.Title != r.Title {
		t.Errorf("the edit gives %+v", moved)
	}
}

func TestABadRoundIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t, atNewYear)
	c.OpenRound(contest.RoundSpec{Name: "taken", Challenges: "scan"})
	for why, spec := range map[string]contest.RoundSpec{
		"cannot name a round":             {Name: "spring cup"},
		"already":                         {Name: "taken"},
		`no challenge "matmull"`:          {Challenges: "matmull"},
		"needs challenges":                {Challenges: ","},
		"both hold scan":                  {Challenges: "scan"},
		"cannot be hidden":                {Hidden: "scan", Opens: "2h"},
		"name the round's time zone":      {Closes: "2027-02-01 18:00"},
		`"EST" is not a time zone`:        {Zone: "EST"},
		`"02/01/2027 18:00"; give a date`: {Closes: "02/01/2027 18:00", Zone: "UTC"},
		`"2027-02-01"; give a date`:       {Closes: "2027-02-01", Zone: "UTC"},
		"skip":                            {Closes: "2027-03-28 02:30", Zone: "Europe/Berlin"},
		"02:30+02:00 or 2027-10-31":       {Closes: "2027-10-31 02:30", Zone: "Europe/Berlin"},
		"needs a close":                   {Closes: " "},
		"no later than it opens":          {Opens: "2d", Closes: "2027-01-02 12:00Z"},
		"in the past":                     {Opens: "2026-01-01 12:00Z"},
		"outside the round":               {Freeze: "2h"},
		"choose among: Test GPU":          {Device: "H100"},
		"does not say what":               {Prizes: "a mug"},
		`no challenge "scan" for a prize`: {Prizes: "scan: a mug"},
		"two lists":                       {Prizes: "each: a mug; matmul: a pen"},
		"place 2 of overall":              {Prizes: "overall: a mug,,a pen"},
		"not a time to beat":              {Beat: "250"},
	} {
		spec.Name, spec.Challenges, spec.Closes = cmp.Or(spec.Name, "spring"), cmp.Or(spec.Challenges, "matmul"), cmp.Or(spec.Closes, "1h")
		wantRefusal(t, errOf(c.CreateRound(t.Context(), organiser, spec)), why)
	}
	if rounds := must(c.Rounds(t.Context(), anonymous)); len(rounds) != 1 {
		t.Errorf("the rounds are %+v", rounds)
	}
}
