package ptx

import "strings"

// maxDepth bounds the nesting of scopes, brackets and operators, and with it the stack and the cost of a name's lookup.
const maxDepth = 256

type parser struct {
	lexer
	module *Module
	scope  *scope
	depth  int
	// function is nil at the module's scope.
	function *Function
	location *location
	// locations finds the latest .loc at a file, line and column, which is what inlined_at refers to.
	locations map[[3]int]*location
	aliases   []alias
	// declared counts the declarations of functions.
	declared int
}

// Parse parses a module. Its error is a *SyntaxError.
func Parse(text string) (*Module, error) {
	p := &parser{
		lexer:     lexer{text: text, line: 1, token: token{line: 1}},
		module:    &Module{AddressBits: 64, functions: map[string]*Function{}, files: map[int]string{}},
		scope:     &scope{},
		locations: map[[3]int]*location{},
	}
	p.next()
	p.header()
	for p.token.kind != endOfFile {
		p.moduleStatement()
	}
	p.link()
	if p.err != nil {
		return nil, p.err
	}
	return p.module, nil
}

func (p *parser) accept(text string) bool {
	if p.token.text != text {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(text, where string) {
	if p.accept(text) {
		return
	}
	line := p.token.line
	if text == ";" {
		line = p.lastLine
	}
	p.failAt(line, "expected %q %s, found %s", text, where, p.token)
}

func (p *parser) expectKind(kind tokenKind, what string) string {
	if p.token.kind != kind {
		p.fail("expected %s, found %s", what, p.token)
	}
	return p.next().text
}

// until reports whether there is more to read before the closing token.
func (p *parser) until(closer string) bool {
	return p.token.kind != endOfFile && p.token.text != closer
}

// list reads items that are separated by commas, and the closing token.
func (p *parser) list(closer, where string, item func()) {
	for more := p.until(closer); more; more = p.accept(",") {
		item()
	}
	p.expect(closer, where)
}

func (p *parser) descend() {
	p.depth++
	if p.depth > maxDepth {
		p.fail("braces, brackets or operators are nested more than %d deep; flatten them", maxDepth)
	}
}

func (p *parser) ascend() { p.depth-- }

func (p *parser) header() {
	if !p.accept(".version") {
		p.fail("a PTX file starts with lines such as .version 8.0, .target sm_90 and .address_size 64, but this one starts with %s", p.token)
	}
	p.module.Version = p.expectKind(number, "a version such as 8.0")
	if major, minor, _ := strings.Cut(p.module.Version, "."); !allDigits(major) || !allDigits(minor) {
		p.failAt(p.lastLine, "%s is not a PTX version; write one such as 8.0", quote(p.module.Version))
	}
	if p.token.text != ".target" {
		p.fail("expected a line such as .target sm_90 after .version, found %s", p.token)
	}
}

func allDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func (p *parser) moduleStatement() {
	switch {
	case p.accept(".address_size"):
		p.module.AddressBits = int(p.count("an address size"))
		if p.module.AddressBits != 32 && p.module.AddressBits != 64 {
			p.failAt(p.lastLine, "the address size must be 32 or 64; write .address_size 64")
		}
	case p.sideDirective():
	case p.token.kind == directive:
		p.declaration()
	default:
		p.fail("expected a directive such as .entry, found %s; instructions belong between a kernel's braces", p.token)
	}
}

// sideDirective reads a directive that declares nothing, if one comes next.
func (p *parser) sideDirective() bool {
	switch {
	case p.accept(".target"):
		p.target()
	case p.accept(".file"):
		p.file()
	case p.accept(".loc"):
		p.loc()
	case p.accept(".section"):
		p.skipPast("{")
		p.skipPast("}")
	case p.accept(".alias"):
		p.alias()
	case p.accept(".pragma"):
		p.skipPast(";")
	default:
		return false
	}
	return true
}

func (p *parser) skipPast(closer string) {
	for p.until(closer) {
		p.next()
	}
	p.expect(closer, "in this directive")
}

func (p *parser) target() {
	for more := true; more; more = p.accept(",") {
		name := p.expectKind(word, "a target such as sm_90")
		if strings.HasPrefix(name, "sm_") || strings.HasPrefix(name, "compute_") {
			p.module.Target = name
		}
	}
	if p.module.Target == "" {
		p.failAt(p.lastLine, ".target names no architecture; write one such as sm_90")
	}
}
