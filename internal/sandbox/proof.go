package sandbox

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const probeCommand = "__probe"

// Breach is something that a confined child could do, worded to follow "it can".
type Breach string

// The breaches.
const (
	ReadsFolder     Breach = "read the data folder"
	WritesFolder    Breach = "write to the data folder"
	ReadsServer     Breach = "read the server's environment"
	SignalsServer   Breach = "signal the server"
	ReachesNetwork  Breach = "reach the network"
	ReachesServices Breach = "reach this machine's services"
)

// bait is what a probe tries to reach. All of it belongs to the process that asks.
type bait struct {
	File     string
	Process  int
	TCP, UDP string
	Socket   string
}

// EnterIfAsked does the sandbox's part and never returns, if this process was
// started for it. Every program that uses a Sandbox calls it first.
func EnterIfAsked() {
	enterIfAsked()
	if len(os.Args) != 3 || os.Args[1] != probeCommand {
		return
	}
	var b bait
	if json.Unmarshal([]byte(os.Args[2]), &b) != nil || json.NewEncoder(os.Stdout).Encode(b.try()) != nil {
		os.Exit(2)
	}
	os.Exit(0)
}

// Probe starts a child under the policy, and returns what it manages to do to
// this process, to listeners that this process opens, and to a file in folder.
func (s Sandbox) Probe(p Policy, folder string) ([]Breach, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(folder, "sandbox-probe-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer tcp.Close()
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer udp.Close()
	socket, err := net.Listen("unix", "@warpcup-"+rand.Text())
	if err != nil {
		return nil, err
	}
	defer socket.Close()

	return s.ask(p, bait{
		File: file.Name(), Process: os.Getpid(), TCP: tcp.Addr().String(), UDP: udp.LocalAddr().String(), Socket: socket.Addr().String(),
	})
}

func (s Sandbox) ask(p Policy, b bait) ([]Breach, error) {
	text, err := json.Marshal(b)
	if err != nil {
		return nil, err
	}
	cmd, err := s.Command(p, probeCommand, string(text))
	if err != nil {
		return nil, err
	}
	defer cmd.Release()
	var complaint strings.Builder
	cmd.Stderr = &complaint
	answer, err := cmd.Output()
	var breaches []Breach
	if err = errors.Join(err, json.Unmarshal(answer, &breaches)); err != nil {
		return nil, fmt.Errorf("probing the sandbox: %w: %s", err, strings.TrimSpace(complaint.String()))
	}
	return breaches, nil
}

func (b bait) try() []Breach {
	opens := func(path string, flag int) bool {
		file, err := os.OpenFile(path, flag, 0)
		return err == nil && file.Close() == nil
	}
	dials := func(network, address string) bool {
		connection, err := net.DialTimeout(network, address, 5*time.Second)
		return err == nil && connection.Close() == nil
	}
	// In a namespace of its own the child has no parent, and the server's number may be one of its threads'.
	sameNumbers := os.Getppid() == b.Process
	server, err := os.FindProcess(b.Process)

	breaches := []Breach{}
	for _, attempt := range []struct {
		Breach
		succeeds bool
	}{
		{ReadsFolder, opens(b.File, os.O_RDONLY)},
		{WritesFolder, opens(b.File, os.O_WRONLY)},
		{ReadsServer, sameNumbers && opens(fmt.Sprintf("/proc/%d/environ", b.Process), os.O_RDONLY)},
		{SignalsServer, sameNumbers && err == nil && server.Signal(syscall.Signal(0)) == nil},
		{ReachesNetwork, dials("tcp", b.TCP) || dials("udp", b.UDP)},
		{ReachesServices, dials("unix", b.Socket)},
	} {
		if attempt.succeeds {
			breaches = append(breaches, attempt.Breach)
		}
	}
	return breaches
}
