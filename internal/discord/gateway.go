package discord

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"
)

const (
	// answerTimeout is well within the 41 s between two heartbeats.
	answerTimeout = 20 * time.Second

	// Discord resets the token of a bot that logs in 1000 times in a day. A
	// crash loop stops short of that, and so does a loop of reconnections.
	spareLogins   = 10
	dialInterval  = 100 * time.Second
	dialsInABurst = 20
)

func (b *Bot) openGateway(ctx context.Context) error {
	info, err := b.rest.GetGatewayBot(within(ctx))
	if err != nil {
		return err
	}
	if limit := info.SessionStartLimit; limit.Remaining <= spareLogins {
		wait := (time.Duration(limit.ResetAfter) * time.Millisecond).Round(time.Minute)
		return fmt.Errorf("the bot has only %d of its daily logins left, and Discord resets the token when they run out; "+
			"find what keeps restarting the server, and start it again in %s", limit.Remaining, wait)
	}

	opened := make(chan error, 1)
	conclude := func(err error) {
		select {
		case opened <- err:
		default:
		}
	}
	onEvent := func(_ gateway.EventType, _, _ int, event gateway.EventData) {
		switch event := event.(type) {
		case gateway.EventReady:
			conclude(nil)
		case gateway.EventInteractionCreate:
			b.start(func() error { return b.handle(event.Interaction) })
		}
	}
	onClose := func(_ gateway.Gateway, err error) {
		if websocket.IsCloseError(err, gateway.CloseEventCodeAuthenticationFailed.Code) {
			err = errBadToken
		}
		b.cfg.Log.Error("Discord ended the bot's session for good; restart the server once the cause is mended", "error", err)
		conclude(err)
	}
	b.gateway = gateway.New(b.cfg.Token, onEvent, onClose,
		gateway.WithURL(info.URL), gateway.WithDialer(newDialer()), gateway.WithLogger(b.cfg.Log),
		gateway.WithBrowser("warpcup"), gateway.WithDevice("warpcup"),
		// With no sequence, disgo panics if it is asked for a heartbeat before the first event.
		gateway.WithSequence(0))
	if err := b.gateway.Open(ctx); err != nil {
		return fmt.Errorf("opening the gateway: %w", err)
	}
	select {
	case err := <-opened:
		return err
	case <-ctx.Done():
		return fmt.Errorf("the gateway did not confirm the login: %w", ctx.Err())
	}
}

func newDialer() *websocket.Dialer {
	dials := rate.NewLimiter(rate.Every(dialInterval), dialsInABurst)
	dialer := *websocket.DefaultDialer
	dialer.NetDialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		if !dials.Allow() {
			return nil, errors.Join(errors.New("reconnecting too often; pausing"), conn.Close())
		}
		return &watchedConn{Conn: conn}, nil
	}
	return &dialer
}

// watchedConn fails its reads when a write gets no answer, upon which disgo
// reconnects and resumes. Discord answers all that the bot sends, and disgo
// does not notice a heartbeat that goes unanswered.
type watchedConn struct {
	net.Conn

	mu       sync.Mutex
	awaiting bool
}

func (c *watchedConn) Write(p []byte) (int, error) {
	c.await(true)
	return c.Conn.Write(p)
}

func (c *watchedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if n > 0 {
		c.await(false)
	}
	return n, err
}

func (c *watchedConn) await(answer bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if answer == c.awaiting {
		return
	}
	var deadline time.Time
	if c.awaiting = answer; answer {
		deadline = time.Now().Add(answerTimeout)
	}
	// This fails only on a closed connection, which the next read reports.
	_ = c.SetReadDeadline(deadline)
}
