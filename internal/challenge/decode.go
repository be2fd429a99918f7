package challenge

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/warpcup/warpcup/internal/formula"
	"github.com/warpcup/warpcup/internal/report"
)

// document is a manifest on its way from TOML's syntax tree into a Manifest. The
// library's own decoder would stop at the first wrong type, and keep no lines.
type document struct {
	parser unstable.Parser
	// line is that of the key or value at hand, and lines that of each key so far, spelt as fault.key.
	line  int
	lines map[string]int
	// blamed holds the keys that have a mistake already, so that none has a second that follows from the first.
	blamed   []string
	mistakes Mistakes
}

// place is a key and the part of the Manifest that it fills, which is not valid under an unknown key.
type place struct {
	key string
	reflect.Value
}

// parse fills the manifest and returns its mistakes, in order of line.
func (m *Manifest) parse(text string) Mistakes {
	if mistakes := checkSyntax(text); mistakes != nil {
		return mistakes
	}
	d := document{lines: map[string]int{}}
	root := place{Value: reflect.ValueOf(m).Elem()}
	table := root
	for d.parser.Reset([]byte(text)); d.parser.NextExpression(); {
		if node := d.parser.Expression(); node.Kind == unstable.KeyValue {
			d.fill(d.follow(table, node), node.Value())
		} else {
			table = d.open(d.follow(root, node), node.Kind)
		}
	}
	m.validate(&d)
	slices.SortStableFunc(d.mistakes, func(a, b Mistake) int { return cmp.Compare(a.Line, b.Line) })
	return d.mistakes
}

// blame notes a mistake at the key's line, or at that of the table which lacks it.
func (d *document) blame(key, format string, args ...any) {
	if d.sound(key) {
		at := key
		for at != "" && d.lines[at] == 0 {
			at = at[:max(0, strings.LastIndex(at, "."))]
		}
		d.blamed = append(d.blamed, key)
		d.mistakes.add(ManifestFile, max(d.lines[at], 1), format, args...)
	}
}

// sound reports whether the key, all above it and all below it are free of blame.
func (d *document) sound(key string) bool {
	within := func(inner, outer string) bool {
		rest, ok := strings.CutPrefix(inner, outer)
		return ok && (rest == "" || rest[0] == '.')
	}
	return !slices.ContainsFunc(d.blamed, func(other string) bool { return within(key, other) || within(other, key) })
}

func (d *document) reach(node *unstable.Node) {
	if node.Raw.Length > 0 {
		d.line = d.parser.Shape(node.Raw).Start.Line
	}
}

func (d *document) enter(outer place, name string, value reflect.Value) place {
	p := place{strings.TrimPrefix(outer.key+"."+name, "."), value}
	d.lines[p.key] = cmp.Or(d.lines[p.key], d.line)
	if value.Kind() == reflect.Pointer {
		if value.IsNil() {
			value.Set(reflect.New(value.Type().Elem()))
		}
		p.Value = value.Elem()
	}
	return p
}

func (d *document) grow(list place) place {
	index := list.Len()
	list.Set(reflect.Append(list.Value, reflect.Zero(list.Type().Elem())))
	return d.enter(list, strconv.Itoa(index), list.Index(index))
}

// follow goes from a table along a node's dotted key.
func (d *document) follow(p place, node *unstable.Node) place {
	for parts := node.Key(); p.IsValid() && parts.Next(); {
		d.reach(parts.Node())
		if p.Kind() != reflect.Struct {
			return d.mistyped(p)
		}
		name := string(parts.Node().Data)
		index := slices.Index(keysOf(p.Type()), name)
		if index < 0 {
			d.unknown(p, name)
			return place{}
		}
		p = d.enter(p, name, p.Field(index))
	}
	return p
}

// open returns the table that a header starts.
func (d *document) open(p place, header unstable.Kind) place {
	switch {
	case !p.IsValid(), header == unstable.Table && p.Kind() == reflect.Struct:
		return p
	case header == unstable.ArrayTable && p.Type() == reflect.TypeFor[[]Buffer]():
		return d.grow(p)
	}
	return d.mistyped(p)
}

func (d *document) fill(p place, node *unstable.Node) {
	if !p.IsValid() {
		return
	}
	text, isNumber := string(node.Data), node.Kind == unstable.Integer || node.Kind == unstable.Float
	parsed, isParsed := reflect.TypeAssert[encoding.TextUnmarshaler](p.Addr())
	switch kind := p.Kind(); {
	case isParsed && node.Kind == unstable.String:
		if err := parsed.UnmarshalText(node.Data); err != nil {
			d.blame(p.key, "%s: %v", spoken(p.key), err)
		}
	case kind == reflect.String && node.Kind == unstable.String, p.Type() == reflect.TypeFor[formula.Formula]() && isNumber:
		p.SetString(text)
	case kind == reflect.Bool && node.Kind == unstable.Bool:
		p.SetBool(text == "true")
	case kind == reflect.Int && node.Kind == unstable.Integer:
		// One that is out of range comes as the nearest that is not.
		value, _ := strconv.ParseInt(text, 0, 32)
		p.SetInt(value)
	case kind == reflect.Slice && node.Kind == unstable.Array && !isParsed:
		for items := node.Children(); items.Next(); {
			d.reach(items.Node())
			d.fill(d.grow(p), items.Node())
		}
	case kind == reflect.Struct && node.Kind == unstable.InlineTable:
		for pairs := node.Children(); pairs.Next(); {
			d.fill(d.follow(p, pairs.Node()), pairs.Node().Value())
		}
	default:
		d.mistyped(p)
	}
}

var (
	formsOfTypes = map[reflect.Type]string{
		reflect.TypeFor[Size]():            `sizes in quotes, such as "m=3,n=5"`,
		reflect.TypeFor[formula.Formula](): `a formula in quotes, such as "2 * n"`,
		reflect.TypeFor[[]Buffer]():        "tables that each start with [[buffers]]",
	}
	formsOfKinds = map[reflect.Kind]string{
		reflect.String: "text in quotes",
		reflect.Bool:   "true or false, with no quotes",
		reflect.Int:    "a whole number, with no quotes",
		reflect.Slice:  `a list, such as ["a", "b"]`,
		reflect.Struct: "a table, which starts with its name in single brackets",
	}
)

func (d *document) mistyped(p place) place {
	d.blame(p.key, "%s must be %s", spoken(p.key), cmp.Or(formsOfTypes[p.Type()], formsOfKinds[p.Kind()]))
	return place{}
}

// unknown blames a key that the table does not have. The one that was meant is then not missed as well.
func (d *document) unknown(table place, name string) {
	keys := keysOf(table.Type())
	distance := func(key string) int {
		return levenshtein.ComputeDistance(key, strings.ToLower(name[:min(len(name), 40)]))
	}
	nearest := slices.MinFunc(keys, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	advice := "the keys here are " + report.List(keys)
	switch {
	case slices.Contains(keysOf(reflect.TypeFor[Manifest]()), name):
		advice, d.blamed = "move it above the first [table]", append(d.blamed, name)
	case distance(nearest) <= max(2, len(nearest)/3):
		advice = fmt.Sprintf("did you mean %s?", nearest)
		d.blamed = append(d.blamed, strings.TrimPrefix(table.key+"."+nearest, "."))
	}
	d.mistakes.add(ManifestFile, d.line, "%s has no key %.40q; %s", cmp.Or(spoken(table.key), "the manifest"), name, advice)
}

func keysOf(table reflect.Type) []string {
	var keys []string
	for field := range table.Fields() {
		keys = append(keys, field.Tag.Get("toml"))
	}
	return keys
}

// spoken returns a key without its indices, since the line says which is meant.
func spoken(key string) string {
	isIndex := func(part string) bool { return strings.Trim(part, "0123456789") == "" }
	return strings.Join(slices.DeleteFunc(strings.Split(key, "."), isIndex), ".")
}
