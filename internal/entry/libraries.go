package entry

import (
	"regexp"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// libraryHeader matches the path of a header of CUB's or of Thrust's.
var libraryHeader = regexp.MustCompile(`(?:include|cccl)/+(cub|thrust)/`)

// libraryUse finds the call of a kernel that is a library's own, and so has no line in the source.
var libraryUse = regexp.MustCompile(`\b(?:cub|thrust)::`)

var libraryNames = map[challenge.Library]string{challenge.CUB: "CUB", challenge.Thrust: "Thrust"}

// checkLibraries refuses a kernel with code from a library that the challenge does not allow. To include a header is no fault.
func (compiled *Compiled) checkLibraries(kernel *ptx.Function, c *challenge.Challenge) (refusal error) {
	for path, at := range compiled.module.Sources(kernel) {
		match := libraryHeader.FindStringSubmatch(path)
		if match == nil {
			continue
		}
		library := challenge.Library(match[1])
		// Each of the two is built on the other, so code from one that is allowed excuses both.
		if slices.Contains(c.Libraries, library) {
			return nil
		}
		if refusal != nil {
			continue
		}
		line := compiled.module.SourceLine(at.Function, at.Index, CompiledName)
		if spelled, first := compiled.entry.Search(libraryUse); line == 0 && first > 0 {
			library, line = challenge.Library(strings.TrimSuffix(spelled, "::")), first
		}
		refusal = invalid(report.KindLibrary, line, "the entry uses %s, which %s does not allow; write that part yourself",
			libraryNames[library], c.Name)
	}
	return refusal
}
