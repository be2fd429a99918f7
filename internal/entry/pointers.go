package entry

import "regexp"

// Pointer is a kernel's parameter as its source has it. Name is empty if it is no pointer, and ElementBytes 0 if its type is unknown.
type Pointer struct {
	Name         string
	ElementBytes int64
}

var (
	pointerName = regexp.MustCompile(`\*[\w\s]*?\b(\w+)\s*$|\b(\w+)\s*\[[^\]]*\]\s*$`)
	// pointee matches the last word of the type that a plain pointer or an array has.
	pointee = regexp.MustCompile(`^[\w\s]*?\b(\w+)(?:\s+(?:const|volatile))*\s*(?:\*[\w\s]*|\s\w+\s*\[[^\]]*\]\s*)$`)
)

// Pointers returns the parameters of the kernel with this symbol and count of them, or nil if the source does not show them.
func Pointers(source, symbol string, count int) (found []Pointer) {
	name := baseOf(symbol)
	// Only the symbol has the types that a template was given.
	types := parameterTypes(symbol)
	for _, d := range (Entry{Source: source}).declarations() {
		params := splitList(d.params)
		if d.name != name || len(params) != count {
			continue
		}
		if found == nil {
			found = make([]Pointer, count)
		}
		for i, param := range params {
			named := pointerName.FindStringSubmatch(param)
			if named == nil {
				continue
			}
			if len(types) == count {
				param = types[i]
			}
			found[i] = Pointer{Name: named[1] + named[2]}
			if element := pointee.FindStringSubmatch(param); element != nil {
				found[i].ElementBytes = typeBytes[element[1]]
			}
		}
	}
	return found
}
