package entry

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

// kernel is a module's kernel under each name that a person may call it.
type kernel struct {
	*ptx.Function
	// For "void ns::matmul<32>(float*)", full is "ns::matmul<32>" and base is "matmul".
	signature, full, base string
	// declared is where C++ source spells a kernel of its base name.
	declared []declaration
}

// short bounds a demangled name to 2^9 characters.
var short = demangle.MaxLength(9)

func describe(f *ptx.Function) kernel {
	signature, full := demangle.Filter(f.Name, short), demangle.Filter(f.Name, demangle.NoParams, short)
	return kernel{Function: f, signature: signature, full: full, base: baseOf(f.Name)}
}

// baseOf returns a symbol's name with no namespace, template arguments or parameters.
func baseOf(symbol string) string {
	name := demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams, short)
	return name[strings.LastIndex(name, ":")+1:]
}

// parameterTypes returns those that a symbol of C++ holds, or nil.
func parameterTypes(symbol string) []string {
	full := demangle.Filter(symbol, demangle.MaxLength(14))
	if full == symbol {
		return nil
	}
	return splitList(strings.TrimSuffix(full[strings.LastIndex(full, "(")+1:], ")"))
}

// kernelsOf returns the module's kernels that are the source's own, and its template kernels of which the compiler made nothing.
func (e Entry) kernelsOf(module *ptx.Module) (all []kernel, uninstantiated []declaration) {
	var declarations []declaration
	if e.Language != PTX {
		declarations = e.declarations()
	}
	byName := map[string][]declaration{}
	for _, d := range declarations {
		byName[d.name] = append(byName[d.name], d)
	}
	made := map[string]bool{}
	for _, f := range module.Kernels() {
		k := describe(f)
		if k.declared = byName[k.base]; e.Language != CUDA || !k.isFromAHeader(module) {
			all, made[k.base] = append(all, k), true
		}
	}
	return all, slices.DeleteFunc(declarations, func(d declaration) bool { return !d.isTemplate || made[d.name] })
}

// isFromAHeader reports whether the kernel is a library's, in a namespace and with no line in the source.
func (k kernel) isFromAHeader(module *ptx.Module) bool {
	return k.declared == nil && strings.Contains(k.full, "::") && module.SourceLine(k.Function, len(k.Body)-1, CompiledName) == 0
}

// LacksKernels reports whether PTX compiled from the source may lack a kernel
// that the contestant means, as when main alone instantiated a template.
func (e Entry) LacksKernels(code string) bool {
	module, err := ptx.Parse(code)
	if err != nil {
		return false
	}
	all, uninstantiated := e.kernelsOf(module)
	if len(all) == 0 || len(uninstantiated) > 0 {
		return true
	}
	_, err = namedKernel(all, e.Options.Name)
	return e.Options.Name != "" && err != nil
}

// chooseKernel returns the kernel named; else the one named like the file; else the only one.
func (e Entry) chooseKernel(module *ptx.Module) (kernel, error) {
	all, uninstantiated := e.kernelsOf(module)
	meant := e.stems()
	if name, _, _ := strings.Cut(e.Options.Name, "<"); name != "" {
		meant = []string{name}
	}
	for _, d := range uninstantiated {
		if len(all) == 0 || slices.ContainsFunc(meant, func(name string) bool { return alike(name, d.name) }) {
			return kernel{}, invalid(report.KindName, e.lineAt(d.offset), "%s is a template that nothing instantiates; "+
				"add a line such as: template __global__ void %[1]s<...>(...);", d.name)
		}
	}
	if len(all) == 0 && e.Language == PTX {
		return kernel{}, invalid(report.KindName, 0, "the file has no kernel; a kernel is a .entry")
	} else if len(all) == 0 {
		return kernel{}, invalid(report.KindName, 0, "the file has no kernel; define one with __global__")
	}
	if e.Options.Name != "" {
		return namedKernel(all, e.Options.Name)
	}
	for _, stem := range e.stems() {
		if like := matching(all, func(k kernel) bool { return alike(k.base, stem) }); len(like) == 1 {
			return like[0], nil
		}
	}
	if f, defined := e.definedHostFunction(); defined && len(all) > 1 {
		return kernel{}, invalid(report.KindName, f.Line,
			"the file has %d kernels, and its options give one launch; leave the block and the grid out, to have %s do the launching",
			len(all), f.Name)
	} else if len(all) > 1 {
		return kernel{}, invalid(report.KindName, 0, "the file has %d kernels: %s; say which to run with the option name", len(all), list(all))
	}
	return all[0], nil
}

func namedKernel(all []kernel, name string) (kernel, error) {
	squeeze := func(s string) string { return strings.ReplaceAll(s, " ", "") }
	wanted := strings.TrimSuffix(squeeze(strings.Trim(name, quotes)), "()")
	for _, matches := range []func(kernel) bool{
		func(k kernel) bool { return k.Name == wanted || squeeze(k.signature) == wanted },
		func(k kernel) bool { return squeeze(k.full) == wanted },
		func(k kernel) bool { return k.base == wanted },
		func(k kernel) bool { return alike(k.base, wanted) },
	} {
		switch found := matching(all, matches); len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return kernel{}, invalid(report.KindName, 0, "%d kernels are named %s: %s; give one of these as the name",
				len(found), quote(name), list(found))
		}
	}
	return kernel{}, invalid(report.KindName, 0, "no kernel is named %s; the file has %s, so name one of those or leave the name out",
		quote(name), list(all))
}

func matching(all []kernel, matches func(kernel) bool) []kernel {
	return slices.DeleteFunc(slices.Clone(all), func(k kernel) bool { return !matches(k) })
}

// list names the first few kernels, with their parameters where those alone tell them apart.
func list(kernels []kernel) string {
	const most = 12
	var names []string
	for _, k := range kernels[:min(most, len(kernels))] {
		if len(matching(kernels, func(other kernel) bool { return other.full == k.full })) > 1 {
			names = append(names, k.signature)
		} else {
			names = append(names, k.full)
		}
	}
	if len(kernels) > most {
		names = append(names, fmt.Sprintf("and %d more", len(kernels)-most))
	}
	return strings.Join(names, ", ")
}

// declaration returns the kernel's, unless the source has none or several.
func (k kernel) declaration() (declaration, bool) {
	if len(k.declared) != 1 {
		return declaration{}, false
	}
	return k.declared[0], true
}

// lineOf returns the kernel's line in the contestant's file, or 0.
func (e Entry) lineOf(k kernel) int {
	if e.Language == PTX {
		return k.Line
	}
	if d, ok := k.declaration(); ok {
		return e.lineAt(d.offset)
	}
	return 0
}
