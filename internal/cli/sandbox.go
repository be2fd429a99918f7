package cli

import (
	"fmt"
	"net"

	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/sandbox"
)

const (
	noSandboxFlag    = "insecure-no-sandbox"
	noSandboxWarning = "WARNING: entries are not sandboxed (--" + noSandboxFlag + "). They can read any file that this user can,\n" +
		"  the data folder included. Admit only people whom you trust."
)

// hostSandbox returns every layer that the host offers, unless the user wants none.
func hostSandbox(none bool) sandbox.Sandbox {
	if none {
		return nil
	}
	return sandbox.Of(sandbox.Survey())
}

func isLoopback(address net.Addr) bool {
	tcp, ok := address.(*net.TCPAddr)
	return ok && tcp.IP.IsLoopback()
}

// admitStrangers returns the line that a server prints about its sandbox. One that
// leaks is an error, unless the server is private: nobody else can send it an entry.
func admitStrangers(box sandbox.Sandbox, breaches []sandbox.Breach, unproven error, private bool) (string, error) {
	leak := leakOf(breaches, unproven)
	if leak == "" {
		return "Sandbox: " + report.List(box) + ". The data folder and the network are shut to entries.", nil
	}
	if private {
		return "WARNING: " + leak + ".\n  warpcup doctor has the cure. Until then there can be no bot and no public address.", nil
	}
	return "", fmt.Errorf("%s; run warpcup doctor --data with the same folder for the cure, or if you trust every contestant, add --%s",
		leak, noSandboxFlag)
}

// leakOf returns "" for a sandbox that is proven to hold.
func leakOf(breaches []sandbox.Breach, unproven error) string {
	switch {
	case unproven != nil:
		return "the sandbox cannot be proven: " + unproven.Error()
	case len(breaches) > 0:
		return "the sandbox does not hold: an entry could " + report.List(breaches)
	}
	return ""
}
