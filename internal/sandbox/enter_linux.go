package sandbox

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	enterCommand = "__confine"
	// self is the running program even after an upgrade has replaced its file.
	self = "/proc/self/exe"
)

// everyone is what any dynamically linked program needs.
var everyone = Policy{
	Read:  []string{"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/nix/store", "/gnu/store"},
	Write: []string{"/dev/null"},
}

func (s Sandbox) command(o order) (*exec.Cmd, error) {
	o.Sandbox, o.Policy.Read, o.Policy.Write = s, absolute(everyone.Read, o.Policy.Read), absolute(everyone.Write, o.Policy.Write)
	text, err := json.Marshal(o)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, enterCommand, string(text))
	if len(s) == 0 && o.ProgramBytes == 0 {
		cmd = exec.Command(self, o.Args...)
	}
	cmd.Args[0], cmd.Dir = "warpcup", o.Scratch
	// A session of its own has no terminal, and one signal ends all of it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if s.Has(Namespaces) {
		inNamespaces(cmd.SysProcAttr)
	}
	return cmd, nil
}

// absolute drops a relative path, which would show whatever folder the server was started in.
func absolute(lists ...[]string) []string {
	var paths []string
	for _, path := range slices.Concat(lists...) {
		if filepath.IsAbs(path) {
			paths = append(paths, filepath.Clean(path))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func enterIfAsked() {
	if len(os.Args) != 3 || os.Args[1] != enterCommand {
		return
	}
	var o order
	err := json.Unmarshal([]byte(os.Args[2]), &o)
	if err == nil {
		err = o.enter()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	os.Exit(0)
}

func (o order) enter() error {
	// Privileges, Landlock and seccomp belong to a thread.
	runtime.LockOSThread()
	if o.Sandbox.Has(Namespaces) {
		if err := enterOwnRoot(o.Policy); err != nil {
			return fmt.Errorf("building the sandbox's root folder: %w", err)
		}
		o.Scratch = scratchMount
	}
	if o.Sandbox.Has(Limits) {
		if err := limitResources(o.Policy); err != nil {
			return fmt.Errorf("limiting resources: %w", err)
		}
	}
	if err := dropPrivileges(); err != nil {
		return fmt.Errorf("giving up privileges: %w", err)
	}
	if o.Sandbox.Has(Landlock) {
		if err := restrictFiles(o.Policy, o.Scratch); err != nil {
			return fmt.Errorf("applying Landlock: %w", err)
		}
	}
	isProgram := o.ProgramBytes > 0
	if isProgram {
		if err := readyProgram(); err != nil {
			return fmt.Errorf("tying the program to its parent: %w", err)
		}
	}
	if o.Sandbox.Has(Seccomp) {
		if err := restrictCalls(o.Policy, isProgram); err != nil {
			return fmt.Errorf("applying seccomp: %w", err)
		}
	}
	if isProgram {
		return fmt.Errorf("starting the program in the sandbox: %w", o.becomeProgram())
	}
	if o.Args == nil {
		return nil
	}
	return fmt.Errorf("starting in the sandbox: %w", syscall.Exec(self, append([]string{"warpcup"}, o.Args...), os.Environ()))
}

// dropPrivileges leaves root no more than the owner of its files, now and after any exec.
func dropPrivileges() error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	// This ends at the last capability, or at once in a process that has none to drop.
	for capability := uintptr(0); unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0) == nil; {
		capability++
	}
	var none [2]unix.CapUserData
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
}

// Kill ends the child and every process that it has started.
func (c *Command) Kill() { _ = unix.Kill(-c.Process.Pid, unix.SIGKILL) }

// Quit ends the calling child and every process that it has started.
func Quit() {
	_ = unix.Kill(0, unix.SIGKILL)
	// The first process of a namespace outlives its own signal.
	os.Exit(2)
}
