package cli

import (
	"errors"
	"net"
	"strings"
	"testing"
)

func TestOnlyLoopbackIsPrivate(t *testing.T) {
	for ip, want := range map[string]bool{"127.0.0.1": true, "::1": true, "0.0.0.0": false, "::": false, "192.0.2.1": false} {
		if got := isLoopback(&net.TCPAddr{IP: net.ParseIP(ip)}); got != want {
			t.Errorf("%s: %v", ip, got)
		}
	}
}

func TestAProofThatFailsToRunStopsOnlyAPublicServer(t *testing.T) {
	unproven := errors.New("no loopback")
	if line, err := admitStrangers(nil, nil, unproven, true); err != nil || !strings.Contains(line, "WARNING") {
		t.Errorf("a private server says %q, %v", line, err)
	}
	if _, err := admitStrangers(nil, nil, unproven, false); err == nil || !strings.Contains(err.Error(), "no loopback") {
		t.Errorf("a public server says %v", err)
	}
}
