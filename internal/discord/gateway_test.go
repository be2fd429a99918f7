package discord

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

func TestAConnectionMayBeIdleButMustAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		defer far.Close()
		conn := &watchedConn{Conn: near}
		go func() {
			_, _ = io.CopyN(far, far, 1)
			time.Sleep(time.Hour)
			_, _ = far.Write([]byte("e"))
			_, _ = io.Copy(io.Discard, far)
		}()

		_, err1 := conn.Write([]byte("h"))
		_, err2 := io.ReadFull(conn, make([]byte, 2))
		if err := errors.Join(err1, err2); err != nil {
			t.Fatalf("an answer and then a quiet hour gave %v", err)
		}

		_, err1 = conn.Write([]byte("h"))
		if _, err := conn.Read(make([]byte, 1)); err1 != nil || !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("an unanswered heartbeat gave %v, %v", err1, err)
		}
	})
}
