package compiler

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
)

// nvcc reads a source once for the host and once for the device, in turn. The first
// reading hands the second nothing but an id for the module, so with one given they need not wait.
const (
	moduleIDName = "entry.module_id"
	moduleID     = "_00000000_8_entry_cu_00000000"
	makeModuleID = "--gen_module_id_file"
	// hostText is the source as preprocessed for the host, which every step of that half names.
	hostText = "entry.cpp4.ii"
)

var (
	dryRunLine = regexp.MustCompile(`(?m)^#\$ (.+)$`)
	assignment = regexp.MustCompile(`^\w+=`)
)

// nvccInHalves builds an object as nvcc does with these arguments, in about three quarters of the time.
// The arguments pass through a shell, as they do in nvcc, and must hold no text of a contestant's.
func (c Compiler) nvccInHalves(ctx context.Context, args []string) (build, error) {
	script, ok, err := c.runSteps(ctx, append([]string{"nvcc", "--dryrun", "--keep"}, args...))
	if !ok {
		return build{route: "nvcc", log: script}, err
	}
	if err := os.WriteFile(moduleIDName, []byte(moduleID), 0o600); err != nil {
		return build{}, fmt.Errorf("writing the module's id for nvcc: %w", err)
	}

	host, device, joined := halvesOf(ctx, script)
	type outcome struct {
		log string
		ok  bool
		err error
	}
	var first, second, last outcome
	var halves sync.WaitGroup
	halves.Go(func() { first.log, first.ok, first.err = runInOrder(host) })
	halves.Go(func() { second.log, second.ok, second.err = runInOrder(device) })
	if halves.Wait(); first.ok && second.ok {
		last.log, last.ok, last.err = runInOrder(joined)
	}

	// The log ends with the first failure, as nvcc's would.
	log := ""
	for _, o := range []outcome{first, second, last} {
		if log += o.log; !o.ok {
			return build{route: "nvcc", log: log}, o.err
		}
	}
	return readBuild("nvcc", log)
}

// halvesOf sorts the steps that a dry run lists. The last compiles what the two halves have written.
func halvesOf(ctx context.Context, script string) (host, device, joined []step) {
	var settings []string
	lines := dryRunLine.FindAllStringSubmatch(script, -1)
	for i, match := range lines {
		line := match[1]
		if assignment.MatchString(line) {
			settings = append(settings, line)
			continue
		}
		s := newStep(ctx, "nvcc", "/bin/sh", "-c", "exec "+strings.Replace(line, makeModuleID, "", 1))
		s.Env = append(s.Env, settings...)
		switch {
		case i == len(lines)-1:
			joined = append(joined, s)
		case strings.Contains(line, hostText):
			host = append(host, s)
		default:
			device = append(device, s)
		}
	}
	return host, device, joined
}
