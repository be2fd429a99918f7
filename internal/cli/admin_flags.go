package cli

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/warpcup/warpcup/internal/contest"
)

const adminPageSize, adminMaxPageSize = 50, 10000

// adminFlags holds the flags of all of admin's commands, of which each takes a few.
type adminFlags struct {
	reason, label, roleName, challenge, round, csv string
	json, revoke, noWait, noSources                bool
	uses, width                                    int
	page                                           contest.Page
	spec                                           contest.RoundSpec
}

// define adds one flag, or for "list" and "spec" several.
func (f *adminFlags) define(flags *pflag.FlagSet, name string) {
	switch name {
	case "reason":
		flags.StringVar(&f.reason, name, "", "why, for the audit log")
	case "label":
		flags.StringVar(&f.label, name, "", "whom it is for, as the list of tokens and the audit log will say")
	case "name":
		flags.StringVar(&f.roleName, name, "", "the role's name, which unverified users are told")
	case "challenge":
		flags.StringVar(&f.challenge, name, "", "list those to this challenge alone")
	case "round":
		flags.StringVar(&f.round, name, "", "a round's name, or "+contest.AllTime+" (default the open round that holds the challenge)")
	case "csv":
		flags.StringVar(&f.csv, name, "", "write them for a spreadsheet to this `file`, or with - to standard output")
	case "json":
		addJSONFlag(flags, &f.json)
	case "revoke":
		flags.BoolVar(&f.revoke, name, false, "end the verification instead, as admin revoke does")
	case "no-wait":
		flags.BoolVar(&f.noWait, name, false, "do not wait for the server to measure the leaders")
	case "no-sources":
		flags.BoolVar(&f.noSources, name, false, "leave the sources out")
	case "uses":
		flags.IntVar(&f.uses, name, 1, "how many people may join by it")
	case "width":
		flags.IntVar(&f.width, name, 0, "the columns for two sources side by side (default the terminal's)")
	case "list":
		f.define(flags, "json")
		flags.IntVar(&f.page.Number, "page", 1, "the page to show")
		flags.IntVar(&f.page.Size, "per-page", adminPageSize, "the rows on a page")
	case "spec":
		f.defineSpec(flags)
	default:
		panic("admin has no flag " + name)
	}
}

func (f *adminFlags) defineSpec(flags *pflag.FlagSet) {
	s := &f.spec
	flags.StringVar(&s.Title, "title", "", "what people see (default the name)")
	flags.StringVar(&s.Challenges, "challenges", "", "the round's challenges: matmul,scan")
	flags.StringVar(&s.Hidden, "hidden", "", "challenges that only organisers see until it opens, or none")
	flags.StringVar(&s.Device, "device", "", "a part of the device model's name (default the competition's)")
	flags.StringVar(&s.Zone, "zone", "", "the time zone in which times are typed and shown: Europe/Berlin, UTC")
	flags.StringVar(&s.Opens, "opens", "", "a time such as '2027-01-15 18:00', or a span from now such as 2h (default now)")
	flags.StringVar(&s.Closes, "closes", "", "a time, or a span from the opening such as 7d")
	flags.StringVar(&s.Freeze, "freeze", "", "when the boards stand still: a time, a span before the close, or none")
	flags.StringVar(&s.Prizes, "prizes", "", "by place: 'overall: a GPU, a mug; matmul: $50', with each for every challenge, or none")
	flags.StringVar(&s.Beat, "beat", "", "times that an entry must be under to win: matmul=250us,scan=1.2ms, or none")
}

func (f *adminFlags) checkPaging(flags *pflag.FlagSet) error {
	if flags.Lookup("page") != nil && (f.page.Number < 1 || f.page.Size < 1 || f.page.Size > adminMaxPageSize) {
		return fmt.Errorf("--page counts from 1, and --per-page is from 1 to %d", adminMaxPageSize)
	}
	return nil
}
