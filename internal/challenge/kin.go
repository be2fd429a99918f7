package challenge

import (
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/formula"
)

// Kin is another challenge with the same sizes, and buffers of the same names, roles and shapes.
type Kin struct {
	Name string `json:"name"`
	// Types holds the type of each buffer, in order.
	Types  []Type `json:"types"`
	Layout Layout `json:"layout,omitempty"`
}

// KinOf returns the kin that a challenge, which need not be in the catalog, has there.
func (c Catalog) KinOf(challenge *Challenge) []Kin {
	var all []Kin
	for _, other := range c {
		if other.Name == challenge.Name || !slices.Equal(other.Ranked.Names(), challenge.Ranked.Names()) ||
			!slices.EqualFunc(other.Buffers, challenge.Buffers, Buffer.akin) {
			continue
		}
		kin := Kin{Name: other.Name, Layout: other.Layout}
		for _, b := range other.Buffers {
			kin.Types = append(kin.Types, b.Type)
		}
		all = append(all, kin)
	}
	return all
}

func (b Buffer) akin(other Buffer) bool {
	bare := func(f formula.Formula) string { return strings.ReplaceAll(string(f), " ", "") }
	return b.Name == other.Name && b.Role == other.Role &&
		slices.EqualFunc(b.Shape, other.Shape, func(f, g formula.Formula) bool { return bare(f) == bare(g) })
}
