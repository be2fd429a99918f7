package ptx

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
)

// location is a .loc directive.
type location struct {
	file      int
	line      int
	inlinedAt *location
}

func (p *parser) file() {
	index := int(p.count("a file number"))
	p.module.files[index] = strings.Trim(p.expectKind(quoted, "a file name in quotes"), `"`)
	for p.accept(",") {
		p.expectKind(number, "a time or a size")
	}
}

func (p *parser) loc() {
	here := p.position()
	p.location = &location{file: here[0], line: here[1]}
	for p.accept(",") {
		switch {
		case p.accept("function_name"):
			p.next()
			if p.accept("+") {
				p.count("an offset")
			}
		case p.accept("inlined_at"):
			call := p.position()
			p.location.inlinedAt = p.locations[call]
			if p.location.inlinedAt == nil {
				p.location.inlinedAt = &location{file: call[0], line: call[1]}
			}
		default:
			p.fail("expected function_name or inlined_at, found %s", p.token)
		}
	}
	p.locations[here] = p.location
}

func (p *parser) position() [3]int {
	return [3]int{int(p.count("a file number")), int(p.count("a line number")), int(p.count("a column number"))}
}

// Position is an instruction's place in a module.
type Position struct {
	Function *Function
	Index    int
}

// Sources yields the path of each file that a kernel has code from, inlined or called, with the first such instruction.
func (m *Module) Sources(kernel *Function) iter.Seq2[string, Position] {
	return func(yield func(string, Position) bool) {
		tried, named := map[*location]bool{}, map[int]bool{}
		for _, f := range m.Reach(kernel) {
			for i := range f.Body {
				for at := f.Body[i].location; at != nil && !tried[at]; at = at.inlinedAt {
					if !named[at.file] && !yield(m.files[at.file], Position{f, i}) {
						return
					}
					tried[at], named[at.file] = true, true
				}
			}
		}
	}
}

// SourceLine returns the line of the file with the given base name that
// instruction i of f was compiled from, or 0. Code inlined from a header counts
// as its call, and code with no line of its own as the instruction before it.
func (m *Module) SourceLine(f *Function, i int, file string) int {
	_, line := m.SourcePlace(f, i, func(name string) bool { return path.Base(strings.ReplaceAll(name, `\`, "/")) == file })
	return line
}

// Files returns the paths of the line table, in its order.
func (m *Module) Files() (paths []string) {
	for _, number := range slices.Sorted(maps.Keys(m.files)) {
		paths = append(paths, m.files[number])
	}
	return paths
}

// SourcePlace is SourceLine for whichever of several files comes first.
func (m *Module) SourcePlace(f *Function, i int, wanted func(path string) bool) (path string, line int) {
	tried := map[*location]bool{}
	for ; i >= 0; i-- {
		for at := f.Body[i].location; at != nil && !tried[at]; at = at.inlinedAt {
			tried[at] = true
			if at.line > 0 && wanted(m.files[at.file]) {
				return m.files[at.file], at.line
			}
		}
	}
	return "", 0
}
