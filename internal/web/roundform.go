package web

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/report"
)

type roundFormView struct {
	// Round is nil for a new one.
	Round *contest.Round
	// Challenges also has those of the round that are closed, or have no folder yet.
	Challenges []string
	Devices    []report.Device
}

// specFields pairs the form's fields of text with a round's.
func specFields(s *contest.RoundSpec) map[string]*string {
	return map[string]*string{
		"name": &s.Name, "title": &s.Title, "hidden": &s.Hidden, "device": &s.Device, "zone": &s.Zone,
		"opens": &s.Opens, "closes": &s.Closes, "freeze": &s.Freeze, "prizes": &s.Prizes, "beat": &s.Beat,
	}
}

func roundFormPage(v *visit) (page, error) {
	challenges, err1 := v.contest.Challenges(v.ctx, v.caller, "")
	devices, err2 := v.contest.Devices(v.ctx)
	view := roundFormView{Challenges: challenges.Names(), Devices: devices}
	spec, held := contest.RoundSpec{Opens: "now", Closes: "7d"}, []string{}
	if v.r.PathValue("name") != "" {
		r, err := v.round()
		if err != nil {
			return page{}, err
		}
		view.Round, spec, held = &r, r.Spec(), r.ChallengeNames()
	}
	view.Challenges = slices.Compact(slices.Sorted(slices.Values(append(view.Challenges, held...))))
	if v.problem == nil {
		v.form["challenge"] = held
		for name, text := range specFields(&spec) {
			v.form.Set(name, *text)
		}
	}
	return page{"roundform", view}, errors.Join(err1, err2)
}

func saveRound(v *visit) error {
	var spec contest.RoundSpec
	for name, text := range specFields(&spec) {
		*text = strings.TrimSpace(v.form.Get(name))
	}
	// To the contest an empty field keeps its value, and here it means none.
	spec.Challenges = strings.Join(v.form["challenge"], ",") + ","
	for _, optional := range []*string{&spec.Hidden, &spec.Freeze, &spec.Prizes, &spec.Beat} {
		*optional = cmp.Or(*optional, contest.None)
	}
	if name := v.r.PathValue("name"); name != "" {
		spec.Name = name
		r, err := v.contest.EditRound(v.ctx, v.caller, spec, v.form.Get("reason"))
		return v.done("/organiser/rounds/"+r.Name, "The round is saved.", err)
	}
	r, err := v.contest.CreateRound(v.ctx, v.caller, spec)
	return v.done("/organiser/rounds/"+r.Name, "The round is created.", err)
}
