package sandbox

import (
	_ "embed" // for the lists of calls
	"math"
	"os"
	"strings"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"
)

var (
	//go:embed calls.txt
	ownCalls string
	//go:embed program_calls.txt
	programCalls string
)

// refusal is a call that is refused when its arguments meet any one of the sets of conditions.
type refusal struct {
	call string
	when []seccomp.ArgumentConditions
}

func argument(index uint32, operation seccomp.Operation, value uint64) seccomp.Condition {
	return seccomp.Condition{Argument: index, Operation: operation, Value: value}
}

func refusals(p Policy) []refusal {
	type when = []seccomp.ArgumentConditions
	const anyNamespace = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC |
		unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP
	notZero, notSelf := argument(0, seccomp.NotEqual, 0), argument(0, seccomp.NotEqual, uint64(os.Getpid()))
	clone := when{{argument(0, seccomp.BitsSet, anyNamespace|unix.CLONE_PARENT)}}
	if !p.Spawn {
		clone = append(clone, seccomp.ArgumentConditions{argument(0, seccomp.BitsNotSet, unix.CLONE_THREAD)})
	}
	return []refusal{
		{"clone", clone},
		{"socket", when{{argument(0, seccomp.NotEqual, unix.AF_UNIX)}}},
		{"socketpair", when{{argument(0, seccomp.NotEqual, unix.AF_UNIX)}}},
		{"kill", when{{notZero, notSelf}}},
		{"tgkill", when{{notSelf}}},
		{"prlimit64", when{{notZero}}},
		{"sched_setaffinity", when{{notZero}}},
		// These two can have the kernel signal another process: the owner of a file, or of a socket.
		{"fcntl", when{
			{argument(1, seccomp.Equal, unix.F_SETOWN)},
			{argument(1, seccomp.Equal, unix.F_SETOWN_EX)},
			{argument(1, seccomp.GreaterThan, math.MaxUint32)},
		}},
		{"ioctl", when{{argument(1, seccomp.BitsNotSet, 0xffff0000), argument(1, seccomp.BitsSet, 0x8000)}}},
	}
}

// restrictCalls confines the calling thread. Each refusal is a filter of its
// own: within one, the library takes a tested argument for the next call's number.
func restrictCalls(p Policy, isProgram bool) error {
	for _, r := range refusals(p) {
		group := seccomp.SyscallGroup{Action: seccomp.ActionErrno}
		for _, conditions := range r.when {
			group.NamesWithCondtions = append(group.NamesWithCondtions, seccomp.NameWithConditions{Name: r.call, Conditions: conditions})
		}
		if err := loadFilter(seccomp.ActionAllow, group); err != nil {
			return err
		}
	}

	machine, err := arch.GetInfo("")
	if err != nil {
		return err
	}
	group := func(action seccomp.Action, list string) seccomp.SyscallGroup {
		g := seccomp.SyscallGroup{Action: action}
		for line := range strings.Lines(list) {
			names, _, _ := strings.Cut(line, "#")
			for name := range strings.FieldsSeq(names) {
				if _, exists := machine.SyscallNames[name]; exists {
					g.Names = append(g.Names, name)
				}
			}
		}
		return g
	}
	if isProgram {
		return loadFilter(seccomp.ActionErrno, group(seccomp.ActionAllow, programCalls),
			group(seccomp.ActionKillProcess, "clone clone3 fork vfork"))
	}
	allowed := ownCalls
	if p.Spawn {
		allowed += "fork vfork"
	}
	// A filter cannot read clone3's arguments. Told that there is no such call, the C library uses clone.
	return loadFilter(seccomp.ActionErrno, group(seccomp.ActionAllow, allowed),
		group(seccomp.ActionErrno|seccomp.Action(unix.ENOSYS), "clone3"))
}

func loadFilter(otherwise seccomp.Action, groups ...seccomp.SyscallGroup) error {
	return seccomp.LoadFilter(seccomp.Filter{Policy: seccomp.Policy{DefaultAction: otherwise, Syscalls: groups}})
}
