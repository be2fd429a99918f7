package pgtest

import (
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// ports starts at random, so that test processes seldom meet.
var ports = sync.OnceValue(func() *atomic.Uint32 {
	var next atomic.Uint32
	next.Store(uint32(time.Now().UnixMicro()))
	return &next
})

// FreePort returns a new one below those that the system hands out, so that it stays free while its server restarts.
func FreePort(t testing.TB) int {
	t.Helper()
	port, err := freePort()
	check(t, err)
	return port
}

func freePort() (int, error) {
	const lowest, count = 10000, 20000
	for range 100 {
		port := lowest + int(ports().Add(1)%count)
		if l, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil && l.Close() == nil {
			return port, nil
		}
	}
	return 0, errors.New("no port is free")
}
