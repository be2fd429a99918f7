package runner

import (
	"context"
	"fmt"
	"path"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/hostcode"
	"github.com/warpcup/warpcup/internal/sandbox"
	"github.com/warpcup/warpcup/internal/serial"
)

func serveCompiler(p *parent) (event, error) {
	setup := (<-p.requests).Setup
	if setup.WarmUp {
		if err := setup.Compiler.WarmUp(setup.Arch); err != nil {
			return event{}, err
		}
	}
	if err := sandbox.LimitMemory(setup.MemoryBytes); err != nil {
		return event{}, fmt.Errorf("limiting the compiler's memory: %w", err)
	}
	p.tell(event{Done: &done{}})

	work := <-p.requests
	if work.Prove {
		return event{Done: &done{}}, setup.Compiler.ProveNVCC(context.Background(), setup.Arch)
	}
	defer p.charge(clockCompile)()
	if work.Loop != "" {
		executable, err := setup.Compiler.CompilePlain(context.Background(), challenge.SerialFile, work.Loop, serial.Harness)
		return event{Compiled: &compiled{Result: compiler.Result{Executable: executable}}}, err
	}
	built, err := setup.compile(*work.Compile)
	return event{Compiled: &built}, err
}

func (s *setupRequest) compile(e entry.Entry) (built compiled, err error) {
	f, onHost := e.HostFunction()
	if !onHost {
		built.Result, err = s.Compiler.Compile(context.Background(), e, s.Arch)
		return built, err
	}
	built.Result, err = s.Compiler.CompileHost(context.Background(), e, f, s.Arch, compiler.Runtime{
		Sources: hostcode.Runtime(), Header: hostcode.FunctionHeader, Footer: hostcode.FunctionMacro + "(" + f.Name + ")",
		Library: hostcode.FunctionLibrary, Spare: hostcode.BLASHeader, Lacks: hostcode.Lacks,
	})
	if err == nil {
		built.Code, err = hostcode.Describe(built.Image.PTX, built.Image.Cubin)
	}
	if err == nil {
		built.Lines, err = hostcode.LinesOf(built.Executable, func(file string) bool { return path.Base(file) == entry.CompiledName })
	}
	return built, err
}
