package queue

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/nats-io/nats.go"

	"github.com/warpcup/warpcup/internal/job"
)

const (
	dialTimeout = 15 * time.Second
	// pingInterval is within the minute after which proxies close an idle connection.
	pingInterval = 20 * time.Second
)

// Dial connects to a server's site with a worker's token, and from then on connects again for as long as it takes.
func Dial(ctx context.Context, site, token string, version Version, log *slog.Logger) (*Conn, error) {
	c := newConn(version, log)
	d := &socketDialer{ctx: ctx, url: site + Path, token: token, refused: c.refuse}
	// The dialler has the address, and a refusal of NATS's own may only mean that the database is down.
	err := c.connect("nats://site", d.workerName, append(persistent(), nats.SetCustomDialer(d), nats.SkipHostLookup(), nats.Token(token),
		nats.Timeout(dialTimeout), nats.PingInterval(pingInterval), nats.IgnoreAuthErrorAbort(), nats.IgnoreDiscoveredServers(),
		nats.Name(c.process))...)
	if last := d.failure.Load(); err != nil && last != nil {
		err = *last
	}
	if err != nil {
		return nil, fmt.Errorf("joining %s: %w", site, err)
	}
	return c, nil
}

// DialCluster connects to the servers' NATS, as the worker that its credentials are for.
func DialCluster(cluster Cluster, name string, version Version, log *slog.Logger) (*Conn, error) {
	c := newConn(version, log)
	options := append(append(cluster.options(), persistent()...), nats.Name("warpcup worker"), nats.PingInterval(pingInterval))
	if err := c.connect(cluster.URL, func() string { return name }, options...); err != nil {
		return nil, fmt.Errorf("joining NATS at %s: %w", cluster, err)
	}
	return c, nil
}

// socketDialer gives NATS a WebSocket through Go's HTTP client, which knows TLS, redirects and HTTPS_PROXY.
type socketDialer struct {
	ctx        context.Context
	url, token string
	refused    func(job.Refusal)

	name    atomic.Pointer[string]
	failure atomic.Pointer[error]
}

func (d *socketDialer) workerName() string { return *d.name.Load() }

// Dial is for NATS.
func (d *socketDialer) Dial(_, _ string) (net.Conn, error) {
	// The first try ends with the caller's context, and later ones serve a worker that drains.
	ctx := context.WithoutCancel(d.ctx)
	if d.name.Load() == nil {
		ctx = d.ctx
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + d.token}}}
	socket, response, err := websocket.Dial(ctx, d.url, options) //nolint:bodyclose // The library closes it.
	switch {
	case err == nil && response.Header.Get(nameHeader) != "":
		d.name.Store(new(response.Header.Get(nameHeader)))
		return abruptConn{websocket.NetConn(context.WithoutCancel(ctx), socket, websocket.MessageBinary), socket}, nil
	case err == nil:
		err = errors.Join(errNoServer, socket.CloseNow())
	case response != nil:
		err = d.failureOf(response)
	}
	d.failure.Store(&err)
	return nil, err
}

// abruptConn does not wait for a goodbye from a server that may be gone.
type abruptConn struct {
	net.Conn
	socket *websocket.Conn
}

func (c abruptConn) Close() error { return c.socket.CloseNow() }

var errNoServer = errors.New("no warpcup server answers there; give --server the address of the competition's site")

func (d *socketDialer) failureOf(response *http.Response) error {
	switch ours := response.Header.Get(nameHeader) != ""; {
	case ours && response.StatusCode == http.StatusUnauthorized:
		words, _ := io.ReadAll(response.Body)
		refusal := job.Refusal(strings.TrimSpace(string(words)))
		d.refused(refusal)
		return refusal
	case ours:
		return fmt.Errorf("a proxy on the way does not pass WebSockets on to %s; have it forward the headers Upgrade and Connection", Path)
	case response.StatusCode >= http.StatusInternalServerError:
		return fmt.Errorf("the server is not ready (%s)", response.Status)
	}
	return fmt.Errorf("%w (%s)", errNoServer, response.Status)
}
