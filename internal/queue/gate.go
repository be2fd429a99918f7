package queue

import (
	"context"
	"crypto/subtle"
	"errors"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/nats-io/nats-server/v2/server"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/wait"
)

const (
	// Path is where on the site workers connect.
	Path = "/worker"
	// nameHeader tells a worker its name, and that the answer is a warpcup server's.
	nameHeader = "Warpcup-Worker"

	checkTimeout = 10 * time.Second
	// checkInterval is how long a revoked token still works.
	checkInterval = time.Second
)

// gate decides what each connection to the hub may do.
type gate struct {
	nameOf   func(ctx context.Context, token string) (string, error)
	ownToken string

	mu sync.Mutex
	// admitted holds the workers' connections.
	admitted map[uint64]admission
}

type admission struct {
	token string
	processKey
}

// Check is for NATS.
func (g *gate) Check(c server.ClientAuthentication) bool {
	token := c.GetOpts().Token
	if subtle.ConstantTimeCompare([]byte(token), []byte(g.ownToken)) == 1 {
		return true
	}
	ctx, cancel := context.WithTimeout(context.Background(), checkTimeout)
	defer cancel()
	name, err := g.nameOf(ctx, token)
	if err != nil {
		return false
	}
	c.RegisterUser(&server.User{Permissions: &server.Permissions{
		Publish:   &server.SubjectPermission{Allow: []string{fromWorker + name}},
		Subscribe: &server.SubjectPermission{Allow: []string{toWorker + name + ".>"}},
	}})
	g.mu.Lock()
	defer g.mu.Unlock()
	g.admitted[c.GetID()] = admission{token, processKey{name, c.GetOpts().Name}}
	return true
}

// keepChecking hangs up on revoked tokens. While the database is down, nobody is hung up on.
func (h *Hub) keepChecking(ctx context.Context) {
	for wait.For(ctx, checkInterval) {
		h.gate.mu.Lock()
		maps.DeleteFunc(h.gate.admitted, func(id uint64, _ admission) bool { return h.server.GetClient(id) == nil })
		connections := maps.Clone(h.gate.admitted)
		h.gate.mu.Unlock()
		revoked := map[string]bool{}
		for id, a := range connections {
			if _, checked := revoked[a.token]; !checked {
				_, err := h.cfg.NameOf(ctx, a.token)
				_, revoked[a.token] = errors.AsType[job.Refusal](err)
			}
			if revoked[a.token] {
				h.cutOff(id, a.processKey)
			}
		}
	}
}

// cutOff says goodbye in the worker's place, or its silence would count against its jobs.
func (h *Hub) cutOff(id uint64, p processKey) {
	h.cfg.Log.Info("a worker is cut off, since its token is revoked", "worker", p.name)
	// The first fails for one that has just gone, and without the second its leases run out.
	_ = h.server.DisconnectClientByID(id)
	_, _ = publish(h.own, fromWorker+p.name, "", call{Version: h.cfg.Version, Process: p.process, Gone: true})
}

// ServeHTTP joins a worker's WebSocket to NATS. The header's token only keeps strangers out, and words why: NATS checks its own.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, err := h.cfg.NameOf(r.Context(), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	if refusal, refused := errors.AsType[job.Refusal](err); refused {
		w.Header().Set(nameHeader, "-")
		http.Error(w, refusal.Error(), http.StatusUnauthorized)
		return
	} else if err != nil {
		http.Error(w, errDatabase, http.StatusServiceUnavailable)
		return
	}
	w.Header().Set(nameHeader, name)
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		// Accept has answered.
		return
	}
	defer socket.CloseNow() //nolint:errcheck // The other end may have closed it.
	inner, err := h.server.InProcessConn()
	if err != nil {
		return
	}
	defer inner.Close()
	// It outlives the site, so that a server that drains still hears the outcomes.
	outer := websocket.NetConn(context.WithoutCancel(r.Context()), socket, websocket.MessageBinary)
	ended := make(chan struct{}, 2)
	for _, way := range [][2]io.ReadWriter{{inner, outer}, {outer, inner}} {
		go func() {
			_, _ = io.Copy(way[0], way[1])
			ended <- struct{}{}
		}()
	}
	<-ended
}
