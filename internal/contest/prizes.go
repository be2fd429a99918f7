package contest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	// MaxPlaces is the most prizes for one challenge, or overall.
	MaxPlaces = 10
	// honouredPlaces win where a round names no prizes.
	honouredPlaces = 3

	overall, each = "overall", "each"
)

// thousands is a comma that is part of a sum, as in "$1,000".
var thousands = regexp.MustCompile(`(\d),(\d{3})\b`)

func splitPrizes(text string) []string {
	const shelter = "\x00"
	for thousands.MatchString(text) {
		text = thousands.ReplaceAllString(text, "$1"+shelter+"$2")
	}
	names := strings.Split(text, ",")
	for i, name := range names {
		names[i] = strings.ReplaceAll(name, shelter, ",")
	}
	return names
}

func parsePrizes(text string, r Round) ([]Prize, error) {
	var prizes []Prize
	for list := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(";\r\n", r) }) {
		category, names, labelled := strings.Cut(list, ":")
		if strings.TrimSpace(list) == "" {
			continue
		} else if !labelled {
			return nil, Refusal(fmt.Sprintf("%s does not say what the prizes are for; write such as \"overall: a GPU, a mug; %s: $50\"",
				quote(list), r.Challenges[0].Name))
		}
		challenges, err := r.prizeChallenges(strings.ToLower(strings.TrimSpace(category)))
		if err != nil {
			return nil, err
		}
		for _, challenge := range challenges {
			if prizes, err = appendPrizes(prizes, challenge, splitPrizes(names)); err != nil {
				return nil, err
			}
		}
	}
	return prizes, nil
}

func (r Round) prizeChallenges(category string) ([]string, error) {
	switch category {
	case overall:
		return []string{""}, nil
	case each:
		return r.ChallengeNames(), nil
	}
	i, err := r.indexOf(category)
	return []string{r.Challenges[i].Name}, err
}

func appendPrizes(prizes []Prize, challenge string, names []string) ([]Prize, error) {
	category := Prize{Challenge: challenge}.Category()
	if len(names) > MaxPlaces {
		return nil, Refusal(fmt.Sprintf("%s has more prizes than the limit of %d", category, MaxPlaces))
	}
	if places(prizes, challenge) > 0 {
		return nil, Refusal(category + " has two lists of prizes; give its places in one, with commas between them")
	}
	for i, typed := range names {
		name, err := line("a prize", typed, MaxTitleLength)
		if err != nil {
			return nil, err
		} else if name == "" {
			return nil, Refusal(fmt.Sprintf("place %d of %s has no prize; name one, or leave the comma out", i+1, category))
		}
		prizes = append(prizes, Prize{Challenge: challenge, Place: i + 1, Name: name})
	}
	return prizes, nil
}

func formatPrizes(prizes []Prize) string {
	var lists []string
	for _, p := range prizes {
		if p.Place == 1 {
			lists = append(lists, p.Category()+": "+p.Name)
		} else {
			lists[len(lists)-1] += ", " + p.Name
		}
	}
	return strings.Join(lists, "; ")
}

func places(prizes []Prize, challenge string) int {
	return len(slices.DeleteFunc(slices.Clone(prizes), func(p Prize) bool { return p.Challenge != challenge }))
}

// awarded returns the round's prizes, or else the places that win the honour alone.
func (r Round) awarded() []Prize {
	if len(r.Prizes) > 0 {
		return r.Prizes
	}
	categories := r.ChallengeNames()
	if len(categories) > 1 {
		categories = append([]string{""}, categories...)
	}
	var prizes []Prize
	for _, challenge := range categories {
		for i := range honouredPlaces {
			prizes = append(prizes, Prize{Challenge: challenge, Place: i + 1})
		}
	}
	return prizes
}
