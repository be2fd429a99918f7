package register

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/warpcup/warpcup/internal/contest"
)

// What one account may do, so that it cannot crowd the others out.
const (
	maxOpen      = 4
	maxPerMinute = 20
)

// acceptPause follows a failure to accept, such as a lack of descriptors.
const acceptPause = 100 * time.Millisecond

// Config says where to serve, and who answers.
type Config struct {
	// Dir is the shared folder. It is made if need be.
	Dir string
	// Realm names this host's set of accounts.
	Realm     string
	Registrar Registrar
	Log       *slog.Logger
}

// Server answers on a folder's socket.
type Server struct {
	cfg      Config
	folder   *folder
	listener *net.UnixListener
	cancel   context.CancelFunc
	running  sync.WaitGroup
	// callers is used by the accepting goroutine alone.
	callers map[uint32]*caller
}

type caller struct {
	// open holds one value for each connection.
	open chan struct{}
	pace *rate.Limiter
}

// Start claims the folder, puts a copy of this program in it, and serves until Close.
func Start(ctx context.Context, cfg Config) (*Server, error) {
	if errUnsupported != nil {
		return nil, errUnsupported
	}
	f, err := claim(cfg.Dir)
	if err != nil {
		return nil, err
	}
	s := &Server{cfg: cfg, folder: f, callers: map[uint32]*caller{}}
	if err = install(s.Program()); err == nil {
		s.listener, err = f.listen()
	}
	if err != nil {
		return nil, errors.Join(err, f.lock.Unlock())
	}
	if shut := f.onTheWay(shutToOthers); shut != "" {
		cfg.Log.Warn("not every user can reach register; open this folder with chmod o+x, or choose another", "folder", shut)
	}
	if open := f.onTheWay(othersWrite); open != "" {
		cfg.Log.Warn("whoever can write to this folder can replace register; run chmod go-w on it, or choose another", "folder", open)
	}
	ctx, s.cancel = context.WithCancel(context.WithoutCancel(ctx))
	s.running.Go(func() { s.accept(ctx) })
	return s, nil
}

// Program returns the path that contestants run.
func (s *Server) Program() string { return s.folder.file(ProgramName) }

// Close removes the socket and ends the calls in hand. The program stays, to tell its users that nobody is serving.
func (s *Server) Close() error {
	s.cancel()
	err := errors.Join(os.Remove(s.folder.file(SocketName)), s.listener.Close())
	s.running.Wait()
	return errors.Join(err, s.folder.lock.Unlock())
}

func (s *Server) accept(ctx context.Context) {
	for {
		conn, err := s.listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			s.cfg.Log.Error("the register socket could not take a call", "error", err)
			time.Sleep(acceptPause)
			continue
		}
		uid, err := peerUID(conn)
		var leave func()
		if err == nil {
			leave, err = s.admit(uid)
		}
		if err != nil {
			s.reply(conn, "", err)
			continue
		}
		s.running.Go(func() {
			message, err := s.register(ctx, conn, uid)
			leave()
			s.reply(conn, message, err)
		})
	}
}

func (s *Server) admit(uid uint32) (leave func(), _ error) {
	c := s.callers[uid]
	if c == nil {
		c = &caller{make(chan struct{}, maxOpen), rate.NewLimiter(rate.Every(time.Minute/maxPerMinute), maxPerMinute)}
		s.callers[uid] = c
	}
	switch {
	case len(c.open) == maxOpen:
		return nil, contest.Refusal(fmt.Sprintf("your account has %d calls to register open, the limit; let them end, and try again", maxOpen))
	case !c.pace.Allow():
		return nil, contest.Refusal(fmt.Sprintf("an account may run register %d times a minute; wait a little, and try again", maxPerMinute))
	}
	c.open <- struct{}{}
	return func() { <-c.open }, nil
}

func (s *Server) register(ctx context.Context, conn net.Conn, uid uint32) (string, error) {
	account, err := accountOf(ctx, s.cfg.Realm, uid)
	if err != nil {
		return "", err
	}
	_ = conn.SetReadDeadline(time.Now().Add(requestTime))
	defer context.AfterFunc(ctx, func() { _ = conn.SetReadDeadline(time.Now()) })()
	var r request
	if json.NewDecoder(io.LimitReader(conn, maxRequestBytes)).Decode(&r) != nil {
		return "", contest.Refusal(fmt.Sprintf("no request of at most %d bytes came within %s; run register again, with just your Discord id",
			maxRequestBytes, requestTime))
	}
	ctx, cancel := context.WithTimeout(ctx, registrarTime)
	defer cancel()
	message, err := s.cfg.Registrar(ctx, account, r.DiscordID)
	if err != nil && !contest.Refused(err) {
		return "", fmt.Errorf("uid %d: %w", uid, err)
	}
	return message, err
}

// reply ends the call. A short answer fits the socket's buffer, so a caller who reads nothing holds nobody up.
func (s *Server) reply(conn net.Conn, message string, err error) {
	defer conn.Close()
	if contest.Refused(err) {
		message = err.Error()
	} else if err != nil {
		s.cfg.Log.Error("a registration failed", "error", err)
		message = "registering failed, and the fault is ours; try again in a few minutes, and tell an organiser if it lasts"
	}
	_ = conn.SetWriteDeadline(time.Now().Add(requestTime))
	_ = json.NewEncoder(conn).Encode(answer{Registered: err == nil, Message: message})
}
