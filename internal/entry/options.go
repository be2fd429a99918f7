package entry

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/report"
)

// Options describe an entry beyond its source, as the contestant typed them.
// The zero value of each means that it was not given.
type Options struct {
	Challenge string `json:"challenge,omitempty"`
	// ChallengeAssumed says that nothing named one, so that it is the default.
	ChallengeAssumed bool `json:"challenge_assumed,omitempty"`
	// Name chooses the kernel.
	Name string `json:"name,omitempty"`
	// Block is local_size, Grid is global_size and Shared is shared_bytes.
	Block      string `json:"block,omitempty"`
	Grid       string `json:"grid,omitempty"`
	Shared     string `json:"shared,omitempty"`
	TransposeA *bool  `json:"transpose_a,omitempty"`
	TransposeB *bool  `json:"transpose_b,omitempty"`
	// Flags are for the compiler. Only the file's comment gives them.
	Flags []string `json:"flags,omitempty"`
}

// over fills what o lacks from under.
func (o Options) over(under Options) Options {
	return Options{
		Challenge:  cmp.Or(strings.TrimSpace(o.Challenge), under.Challenge),
		Name:       cmp.Or(strings.TrimSpace(o.Name), under.Name),
		Block:      cmp.Or(strings.TrimSpace(o.Block), under.Block),
		Grid:       cmp.Or(strings.TrimSpace(o.Grid), under.Grid),
		Shared:     cmp.Or(strings.TrimSpace(o.Shared), under.Shared),
		TransposeA: cmp.Or(o.TransposeA, under.TransposeA),
		TransposeB: cmp.Or(o.TransposeB, under.TransposeB),
		Flags:      under.Flags,
	}
}

var (
	comment = regexp.MustCompile(`(?i)^(?:[^/"]*(?://+|/\*+)|\s*\*)\s*warpcup(\s*:|\s)(.*?)(?:\*/.*|//.*)?$`)
	// commentKey matches any "key=", a known "key:", and a bare switch.
	commentKey = regexp.MustCompile(`(?i)(?:^|[\s,;])(?:(\w[\w-]*)\s*=|` +
		`(challenge|name|kernel|block|grid|shared|flags|\w+[_-](?:size|bytes|a|b))\s*:|(transpose[_-][ab])\b)`)
	// maxRegisters is the one flag with a value; it is spelt in several ways.
	maxRegisters = regexp.MustCompile(`-?-maxrregcount[= ]\s*(\d{2,3})\b`)

	keys       = []string{"challenge", "name", "block", "grid", "shared", "transpose_a", "transpose_b", "flags"}
	keyAliases = map[string]string{"kernel": "name", "local_size": "block", "global_size": "grid", "shared_bytes": "shared"}
	booleans   = map[string]bool{"": true, "true": true, "yes": true, "1": true, "false": false, "no": false, "0": false}

	// defaultFlags change nothing.
	defaultFlags = []string{
		"-O3", "-std=c++17", "--std=c++17", "-lineinfo", "--extended-lambda", "--expt-extended-lambda", "--expt-relaxed-constexpr",
	}
	// allowedFlags maps each spelling to the one that both compilers take.
	allowedFlags = map[string]string{
		"--use_fast_math":              "--use_fast_math",
		"-use_fast_math":               "--use_fast_math",
		"--extra-device-vectorization": "--extra-device-vectorization",
		"--restrict":                   "--restrict",
		"--fmad=false":                 "--fmad=false",
		"--ftz=true":                   "--ftz=true",
		"--prec-div=false":             "--prec-div=false",
		"--prec-sqrt=false":            "--prec-sqrt=false",
		"--std=c++20":                  "--std=c++20",
		"-std=c++20":                   "--std=c++20",
	}
)

// parseComment reads the "// warpcup: key=value ..." lines of a source.
func parseComment(source string) (Options, error) {
	var options Options
	given := map[string]bool{}
	number := 0
	for line := range strings.SplitSeq(source, "\n") {
		number++
		match := comment.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		lead, pairs := splitPairs(match[2])
		// The colon may be forgotten only before an option.
		if !strings.Contains(match[1], ":") && (lead != "" || pairs == nil || !slices.Contains(keys, pairs[0].key)) {
			continue
		}
		if lead != "" {
			// Prose may start alike, but then it names no option.
			if !slices.ContainsFunc(pairs, func(p pair) bool { return slices.Contains(keys, p.key) }) {
				continue
			}
			return Options{}, invalid(report.KindOption, number, "the warpcup comment starts with %s; write each option as key=value", quote(lead))
		}
		for _, p := range pairs {
			if given[p.key] {
				return Options{}, invalid(report.KindOption, number, "the warpcup comment gives %s twice; keep one", p.key)
			}
			given[p.key] = true
			if err := options.set(p.key, p.value, number); err != nil {
				return Options{}, err
			}
		}
	}
	return options, nil
}

type pair struct{ key, value string }

// splitPairs returns the text before the first key, and each key with the text up to the next.
func splitPairs(text string) (lead string, pairs []pair) {
	between := commentKey.Split(text, -1)
	for i, match := range commentKey.FindAllStringSubmatch(text, -1) {
		key := strings.ReplaceAll(strings.ToLower(cmp.Or(match[1:]...)), "-", "_")
		pairs = append(pairs, pair{cmp.Or(keyAliases[key], key), strings.Trim(between[i+1], " \t,;"+quotes)})
	}
	return strings.TrimSpace(between[0]), pairs
}

func (o *Options) set(key, value string, line int) error {
	texts := map[string]*string{"challenge": &o.Challenge, "name": &o.Name, "block": &o.Block, "grid": &o.Grid, "shared": &o.Shared}
	switches := map[string]**bool{"transpose_a": &o.TransposeA, "transpose_b": &o.TransposeB}
	switch {
	case texts[key] != nil:
		*texts[key] = value
	case switches[key] != nil:
		on, ok := booleans[strings.ToLower(value)]
		if !ok {
			return invalid(report.KindOption, line, "%s is %s; write true or false", key, quote(value))
		}
		*switches[key] = &on
	case key == "flags":
		return o.setFlags(value, line)
	default:
		return invalid(report.KindOption, line, "the warpcup comment has no option %s; it takes %s", quote(key), strings.Join(keys, ", "))
	}
	return nil
}

func (o *Options) setFlags(value string, line int) error {
	if registers := maxRegisters.FindStringSubmatch(value); registers != nil {
		o.Flags = append(o.Flags, "--maxrregcount="+registers[1])
		value = strings.Replace(value, registers[0], "", 1)
	}
	for spelling := range strings.FieldsSeq(strings.ReplaceAll(value, ",", " ")) {
		if slices.Contains(defaultFlags, spelling) {
			continue
		}
		if d, ok := parseDefine(spelling); ok {
			if *o = o.Defining(d); len(o.Defines()) > maxDefines {
				return invalid(report.KindOption, line, "the flags define more than the limit of %d names; #define the others", maxDefines)
			}
			continue
		}
		flag, ok := allowedFlags[spelling]
		if !ok {
			return invalid(report.KindOption, line, "the flag %s is not allowed; choose from -DNAME=N --maxrregcount=N %s",
				quote(spelling), strings.Join(slices.Compact(slices.Sorted(maps.Values(allowedFlags))), " "))
		}
		if !slices.Contains(o.Flags, flag) {
			o.Flags = append(o.Flags, flag)
		}
	}
	return nil
}

// Comment returns the "// warpcup:" line that gives these options.
func (o Options) Comment() string {
	words := []string{"// warpcup:"}
	on := func(option *bool) string {
		if option != nil && *option {
			return "true"
		}
		return ""
	}
	values := []string{o.Challenge, o.Name, o.Block, o.Grid, o.Shared, on(o.TransposeA), on(o.TransposeB), strings.Join(o.Flags, " ")}
	for i, value := range values {
		if value != "" {
			words = append(words, keys[i]+"="+strings.Join(strings.Fields(value), " "))
		}
	}
	return strings.Join(words, " ")
}
