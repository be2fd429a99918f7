package ptx

import (
	"strings"

	"github.com/warpcup/warpcup/internal/plan"
)

// functionDeclaration reads what follows .entry or .func.
func (p *parser) functionDeclaration(kernel bool) {
	f := &Function{Kernel: kernel, Line: p.lastLine, Number: p.declared}
	p.declared++
	if p.accept(".attribute") {
		p.attributes()
	}
	if !kernel {
		f.Results = p.parameters()
	}
	f.Name = p.expectKind(word, "the function's name")
	f.Params = p.parameters()
	for i := range f.Params {
		f.Params[i].KernelParameter = kernel
	}
	p.tuning(f)
	old := p.module.functions[f.Name]
	if p.token.text != "{" {
		if !p.accept(";") && p.token.kind != directive && p.token.kind != endOfFile {
			p.fail("expected { to open the body of %s, found %s", quote(f.Name), p.token)
		}
		if old == nil {
			p.module.functions[f.Name] = f
		}
		return
	}
	if old != nil && old.Defined {
		p.failAt(f.Line, "%s is already defined on line %d; rename one of the two", quote(f.Name), old.Line)
	}
	f.Defined = true
	p.module.functions[f.Name] = f
	p.module.Functions = append(p.module.Functions, f)
	p.body(f)
}

func (p *parser) parameters() []Param {
	var params []Param
	if !p.accept("(") {
		return nil
	}
	p.list(")", "or a comma after a parameter", func() {
		if p.token.text != ".param" && p.token.text != ".reg" {
			p.fail("expected a parameter such as .param .u64 A, found %s", p.token)
		}
		params = append(params, *p.declarator(p.variableType(false)))
	})
	return params
}

// tuning reads the directives between a function's parameters and its body.
func (p *parser) tuning(f *Function) {
	for {
		switch {
		case p.accept(".maxntid"):
			f.MaxThreads = p.extents()
		case p.accept(".reqntid"):
			f.RequiredThreads = p.extents()
		case p.accept(".reqnctapercluster"):
			f.Clustered = true
			p.extents()
		case p.accept(".explicitcluster"), p.accept(".blocksareclusters"):
			f.Clustered = true
		case p.advice(f):
		case p.accept(".maxnctapersm"), p.accept(".maxclusterrank"),
			p.accept(".abi_preserve"), p.accept(".abi_preserve_control"):
			p.count("a number")
		case p.accept(".noreturn"):
		case p.accept(".pragma"):
			p.skipPast(";")
		default:
			return
		}
	}
}

func (p *parser) extents() plan.Dim3 {
	extents := plan.Dim3{p.count("an extent"), 1, 1}
	for axis := 1; axis < len(extents) && p.accept(","); axis++ {
		extents[axis] = p.count("an extent")
	}
	return extents
}

func (p *parser) body(f *Function) {
	p.function = f
	p.location = nil
	p.scope = &scope{parent: p.scope}
	for _, params := range [][]Param{f.Results, f.Params} {
		for i := range params {
			p.declare(&params[i])
		}
	}
	p.block()
	p.scope = p.scope.parent
	p.function = nil
}

func (p *parser) block() {
	opened := p.next().line
	p.descend()
	p.scope = &scope{parent: p.scope}
	for p.until("}") {
		p.statement()
	}
	if !p.accept("}") {
		p.failAt(opened, "this { is never closed; add the missing }")
	}
	p.scope = p.scope.parent
	p.ascend()
}

func (p *parser) statement() {
	switch {
	case p.token.text == "{":
		p.block()
	case p.accept(";"), p.pragma(), p.sideDirective():
	case p.accept(".callprototype"), p.accept(".calltargets"):
		p.skipPast(";")
	case p.token.kind == directive:
		p.declaration()
	default:
		p.labelOrInstruction()
	}
}

func (p *parser) labelOrInstruction() {
	in := Instruction{Line: p.token.line, index: len(p.function.Body), scope: p.scope, location: p.location}
	if p.accept("@") {
		in.GuardNot = p.accept("!")
		in.Guard = p.expectKind(word, "a predicate after @")
	}
	in.Opcode = p.expectKind(word, "an instruction or a label")
	if in.Guard == "" && p.accept(":") {
		if !p.scope.label(in.Opcode, in.index) {
			p.failAt(in.Line, "the label %s is defined twice; rename one of the two", quote(in.Opcode))
		}
		if p.accept(".branchtargets") {
			p.branchTargets(in.Opcode)
		}
		return
	}
	in.Opcode += p.suffixes()
	operand := p.operand
	if in.isCall() {
		operand = p.callOperand
	}
	p.list(";", "or a comma after an operand", func() { in.Operands = append(in.Operands, operand()) })
	p.function.Body = append(p.function.Body, in)
}

// suffixes reads modifiers that stand apart from their word.
func (p *parser) suffixes() string {
	var text strings.Builder
	for p.token.kind == directive && p.token.line == p.lastLine {
		text.WriteString(p.next().text)
	}
	return text.String()
}
