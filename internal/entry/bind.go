package entry

import (
	"slices"

	"github.com/warpcup/warpcup/internal/challenge"
)

func firstOutput(c *challenge.Challenge) int {
	return slices.IndexFunc(c.Buffers, func(b challenge.Buffer) bool { return b.Role == challenge.Output })
}
