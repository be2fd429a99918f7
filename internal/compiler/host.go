package compiler

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
)

// Runtime is the library that a host function is linked against in place of CUDA's.
type Runtime struct {
	Sources fs.FS
	// Header goes before the entry's source and Footer after it. Library is the one file of the Sources to compile.
	Header, Footer, Library string
	// Spare is a header of the Sources that stands in for one which the toolkit may lack.
	Spare string
	// Lacks returns the rejection of a call that it knows to be beyond the library, or nil.
	Lacks func(name string, line int) error
}

const (
	runtimeFolder  = "runtime"
	spareFolder    = "spare"
	objectName     = "entry.o"
	libraryName    = "runtime.o"
	executableName = "entry"
)

// CompileHost builds an entry's device code, and an executable that calls its host function.
// The executable has a fixed address and a line table. An error in the source is a *report.Rejection.
func (c Compiler) CompileHost(ctx context.Context, e entry.Entry, f entry.HostFunction, arch string, r Runtime) (Result, error) {
	if err := errors.Join(os.CopyFS(runtimeFolder, r.Sources), os.Mkdir(spareFolder, 0o700),
		os.Rename(filepath.Join(runtimeFolder, r.Spare), filepath.Join(spareFolder, r.Spare))); err != nil {
		return Result{}, fmt.Errorf("writing the runtime library: %w", err)
	}
	library := make(chan error, 1)
	go func() {
		compile := append([]string{"nvcc", "-c", "-Xcompiler=-w", filepath.Join(runtimeFolder, r.Library), "-o", libraryName}, c.nvccFlags()...)
		log, ok, err := c.runSteps(ctx, compile)
		if err == nil && !ok {
			err = fmt.Errorf("the runtime library does not build with this toolkit: %.2000s", log)
		}
		library <- err
	}()

	source, t := e.WithoutMain(), target{arch, append([]string{lineInfo}, e.CompilerFlags()...)}
	if source != e.Source {
		t.flags = append(t.flags, unusedByMain)
	}
	route := func(ctx context.Context, source string, t target) (build, error) {
		return c.nvccWithHost(ctx, source, t, r)
	}
	b, err := route(ctx, source, t)
	if err == nil {
		b, err = withoutMissingHeaders(ctx, b, source, t, route)
	}
	if err == nil && b.cubin == nil {
		err = c.suspectMachine(ctx, b, arch)
	}
	if err = errors.Join(err, <-library); err == nil && b.cubin != nil {
		b, err = c.link(ctx, b)
	}
	if err != nil {
		return Result{}, named(err, e)
	}
	if b.cubin == nil {
		if err := r.explain(b.log, e, f); err != nil {
			return Result{}, err
		}
	}
	return c.result(b, e)
}

func (c Compiler) nvccFlags() []string { return append(c.includeFlags(), lenient...) }

func (c Compiler) nvccWithHost(ctx context.Context, source string, t target, r Runtime) (build, error) {
	if err := writeSource(source + "\n\n#line 1 \"" + footerName + "\"\n" + r.Footer); err != nil {
		return build{}, err
	}
	// With a section for each function, one that nothing calls may call what the library lacks.
	return c.nvccInHalves(ctx, slices.Concat([]string{
		"-c", "-gencode=arch=" + virtual(t.arch) + ",code=" + t.arch, "--pre-include=" + filepath.Join(runtimeFolder, r.Header),
		"-Xcompiler=-g1,-ffunction-sections,-idirafter," + spareFolder, sourceName, "-o", objectName,
	}, c.nvccFlags(), dialect, t.flags))
}

// link returns the build with its executable, or as one that has failed.
func (c Compiler) link(ctx context.Context, b build) (build, error) {
	log, ok, err := c.runSteps(ctx, append([]string{
		"nvcc", "--cudart=none", "--cudadevrt=none", "--no-device-link", "-Xcompiler=-no-pie,-pthread",
		// The library's main comes first, and wins over any that a macro has hidden.
		"-Xlinker=--gc-sections,--as-needed,--allow-multiple-definition", libraryName, objectName, "-o", executableName,
	}, lenient...))
	if !ok {
		return build{route: b.route, log: log}, err
	}
	b.executable, err = os.ReadFile(executableName)
	return b, err
}

// footerName is the file that the compiler blames for the footer.
const footerName = "call.cu"

var (
	undefined  = regexp.MustCompile("(?m): undefined reference to [`'](.+)'$")
	vendorCall = regexp.MustCompile(`\bcu(?:blas|dnn|fft|sparse|solver|rand|tensor)[A-Z]\w*\s*\(`)
	// The spare header declares only some of its library.
	undeclaredVendorName = regexp.MustCompile(`identifier "(?i:cublas)\w+" is undefined`)
)

// explain returns the rejection for a failed build whose cause the compiler cannot know, or nil.
func (r Runtime) explain(log string, e entry.Entry, f entry.HostFunction) error {
	if strings.Contains(log, "relocation truncated to fit") {
		return report.Rejectf(report.CompileError, report.KindCompile, 0, "the file's static and __device__ arrays pass 2 GiB; "+
			"make them smaller, and take scratch from cudaMalloc (WARPCUP_MAX_DEVICE_BYTES)")
	}
	if match := undefined.FindStringSubmatch(log); match != nil {
		// The linker's own lines are not to be trusted. A macro may have added a version to the name.
		name, _, _ := strings.Cut(strings.TrimSuffix(match[1], "_v2"), "(")
		spelled := strings.Replace(strings.ToValidUTF8(name, ""), "__cudaRegisterManagedVar", "__managed__", 1)
		_, line := e.Search(regexp.MustCompile(`\b` + regexp.QuoteMeta(spelled) + `\b`))
		if err := r.Lacks(name, line); err != nil {
			return err
		}
		return report.Rejectf(report.CompileError, report.KindCompile, line, "%.200s is used and not defined; an entry is one file", match[1])
	}
	if name, line := e.Search(vendorCall); line > 0 && (missingHeader.MatchString(log) || undeclaredVendorName.MatchString(log)) {
		return r.Lacks(strings.TrimRight(name, "( \t\n"), line)
	}
	all := diagnostic.FindAllStringSubmatch(log, -1)
	first := slices.IndexFunc(all, func(match []string) bool { return match[4] != "warning" })
	if first >= 0 && (all[first][1] == footerName || filepath.Base(all[first][1]) == r.Header) {
		return report.Rejectf(report.InvalidEntry, report.KindSignature, f.Line, "%s cannot be called; it must be one function outside any "+
			"namespace or class, and no template, that takes pointers and sizes by value", f.Name)
	}
	return nil
}
