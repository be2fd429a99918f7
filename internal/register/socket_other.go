//go:build !linux

package register

import (
	"errors"
	"io/fs"
	"net"
)

var errUnsupported = errors.New("register is Linux only; an organiser can verify a contestant with a Discord role or a command instead")

const noFollow = 0

func peerUID(*net.UnixConn) (uint32, error) { return 0, errUnsupported }

func ownerOf(fs.FileInfo) int { return -1 }

func atSocket[T any](string, func(*net.UnixAddr) (T, error)) (none T, _ error) {
	return none, errUnsupported
}
