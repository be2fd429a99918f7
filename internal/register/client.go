package register

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/wait"
)

// busyPause is the wait for room in a socket's queue.
const busyPause = 10 * time.Millisecond

// Call registers this process's account through the first of the folders, which are absolute, whose socket
// is served. It returns the server's message, as an error unless the account is now registered.
func Call(ctx context.Context, dirs []string, discordID string) (string, error) {
	if errUnsupported != nil {
		return "", errUnsupported
	}
	ctx, cancel := context.WithTimeout(ctx, directoryTime+requestTime+registrarTime)
	defer cancel()
	conn, err := reach(ctx, dirs)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()

	// A server that refuses at once has hung up by now, and its answer says why.
	_ = json.NewEncoder(conn).Encode(request{discordID})
	var a answer
	if err := json.NewDecoder(io.LimitReader(conn, maxAnswerBytes)).Decode(&a); err != nil {
		return "", fmt.Errorf("the competition gave no answer (%w); try again, and tell an organiser if it lasts", err)
	}
	if !a.Registered {
		return "", contest.Refusal(a.Message)
	}
	return a.Message, nil
}

func reach(ctx context.Context, dirs []string) (net.Conn, error) {
	failure := fmt.Errorf("there is no %s in %s; run the register in the organiser's shared folder, or a link to it, and not a copy. "+
		"If you did, the competition is not running: tell an organiser", SocketName, strings.Join(dirs, " or "))
	for _, dir := range dirs {
		switch conn, err := dial(ctx, dir); {
		case err == nil:
			return conn, nil
		case errors.Is(err, syscall.ECONNREFUSED):
			failure = fmt.Errorf("nothing on this machine answers at %s; log in to the one that the organiser named, "+
				"or tell them that the competition has stopped", filepath.Join(dir, SocketName))
		case !errors.Is(err, fs.ErrNotExist):
			failure = fmt.Errorf("calling the socket in %s: %w; tell an organiser", dir, err)
		}
	}
	return nil, failure
}

func dial(ctx context.Context, dir string) (*net.UnixConn, error) {
	for {
		conn, err := atSocket(dir, func(address *net.UnixAddr) (*net.UnixConn, error) { return net.DialUnix("unix", nil, address) })
		if !errors.Is(err, syscall.EAGAIN) || !wait.For(ctx, busyPause) {
			return conn, err
		}
	}
}
