package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/warpcup/warpcup/internal/entry"
)

var flagAliases = map[string]string{"local-size": "block", "global-size": "grid", "shared-bytes": "shared"}

// addEntryFlags adds the flags that describe an entry. Discord's spellings of them work too.
func addEntryFlags(flags *pflag.FlagSet, o *entry.Options) {
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		name = strings.ReplaceAll(name, "_", "-")
		return pflag.NormalizedName(cmp.Or(flagAliases[name], name))
	})
	flags.StringVar(&o.Challenge, "challenge", "", "a name or a folder (default: the one named like the file or kernel, else matmul)")
	flags.StringVar(&o.Name, "name", "", "the kernel (default: the one named like the file, else the only one)")
	flags.StringVar(&o.Block, "block", "", "threads of a block, such as 16,16 (also --local-size)")
	flags.StringVar(&o.Grid, "grid", "", "blocks of the grid, such as 64,64 or 'cdiv(n,16),cdiv(m,16)' (also --global-size)")
	flags.StringVar(&o.Shared, "shared", "", "bytes of dynamic shared memory")
	for name, option := range map[string]**bool{"a": &o.TransposeA, "b": &o.TransposeB} {
		flags.BoolFunc("transpose-"+name, "give the kernel "+strings.ToUpper(name)+" transposed in memory", func(text string) error {
			on, err := strconv.ParseBool(text)
			*option = &on
			return err
		})
	}
}
