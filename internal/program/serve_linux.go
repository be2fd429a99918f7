package program

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/hostcode"
	"github.com/warpcup/warpcup/internal/timeline"
)

// The descriptors that a program gives the warpcup that it starts.
const wireDescriptor, arenaDescriptor = 3, 4

// Serve is the CPU device for the program that started this process with args, until that ends.
func Serve(args []string, limits Limits) error {
	if len(args) != 2 || args[0] != edition() {
		return errors.New("the program was built by another version of warpcup; build it again with warpcup run")
	}
	// The terminal's signals are for the program, which may handle them and go on.
	signal.Ignore(unix.SIGINT, unix.SIGQUIT, unix.SIGPIPE)
	go exitOnHangUp()
	arena, err := mapArena(args[1])
	if err != nil {
		return fmt.Errorf("sharing memory with the program: %w", err)
	}
	executable := fmt.Sprintf("/proc/%d/exe", os.Getppid())
	printed := new(bytes.Buffer)
	var records io.Writer
	if path := os.Getenv(timeline.Setting); path != "" {
		if records, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return fmt.Errorf("writing the timeline: %w", err)
		}
	}
	return hostcode.Program{
		Timeline: records,
		Device:   cpu.NewProgram(cpu.Config{Budget: limits.WarpInstructions, TimeLimit: limits.LaunchTime, Output: printed}, arena, readOwn),
		Printed:  printed,
		Log:      os.Stderr,
		// Without them, findings only lack their lines.
		Lines: sync.OnceValue(func() hostcode.Lines {
			data, _ := os.ReadFile(executable)
			lines, _ := hostcode.LinesOf(data, isOwn)
			return lines
		}),
	}.Serve(os.NewFile(wireDescriptor, "the program"))
}

// exitOnHangUp ends this process with the program's, in the middle of a launch too.
func exitOnHangUp() {
	wire := []unix.PollFd{{Fd: wireDescriptor, Events: unix.POLLRDHUP}}
	for {
		if ready, _ := unix.Poll(wire, -1); ready > 0 {
			os.Exit(0)
		}
	}
}

func mapArena(address string) (a cpu.Arena, err error) {
	var file unix.Stat_t
	if a.Start, err = strconv.ParseUint(address, 10, 64); err != nil {
		return a, err
	}
	if err := unix.Fstat(arenaDescriptor, &file); err != nil {
		return a, err
	}
	a.Discard = func(pages []byte) {
		if unix.Madvise(pages, unix.MADV_REMOVE) != nil {
			clear(pages)
		}
	}
	a.Data, err = unix.Mmap(arenaDescriptor, 0, int(file.Size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_NORESERVE)
	return a, err
}
