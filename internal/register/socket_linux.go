package register

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

var errUnsupported error

const noFollow = unix.O_NOFOLLOW

// peerUID is the kernel's word on who connected.
func peerUID(conn *net.UnixConn) (uint32, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var peer *unix.Ucred
	closed := raw.Control(func(fd uintptr) { peer, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) })
	if err := errors.Join(closed, err); err != nil {
		return 0, fmt.Errorf("asking who has called: %w", err)
	}
	return peer.Uid, nil
}

func ownerOf(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Uid) }

// atSocket calls use with an address of the folder's socket. An address holds
// 107 bytes, so a folder with a long path goes by a descriptor.
func atSocket[T any](dir string, use func(*net.UnixAddr) (T, error)) (none T, _ error) {
	path := filepath.Join(dir, SocketName)
	if len(path) >= len(unix.RawSockaddrUnix{}.Path) {
		fd, err := unix.Open(dir, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return none, err
		}
		defer unix.Close(fd)
		path = fmt.Sprintf("/proc/self/fd/%d/%s", fd, SocketName)
	}
	return use(&net.UnixAddr{Net: "unix", Name: path})
}
