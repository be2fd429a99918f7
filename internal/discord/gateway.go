package discord

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"
)

const (
	// Discord acknowledges a heartbeat about every 41 s, so a connection that is
	// silent for two of them is dead. disgo does not notice that by itself.
	silenceLimit = 90 * time.Second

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
	report := func(err error) {
		select {
		case opened <- err:
		default:
		}
	}
	onEvent := func(_ gateway.EventType, _, _ int, event gateway.EventData) {
		switch event := event.(type) {
		case gateway.EventReady:
			report(nil)
		case gateway.EventInteractionCreate:
			b.start(func() error { return b.handle(event.Interaction) })
		}
	}
	onClose := func(_ gateway.Gateway, err error) {
		if websocket.IsCloseError(err, gateway.CloseEventCodeAuthenticationFailed.Code) {
			err = errBadToken
		}
		b.cfg.Log.Error("Discord ended the bot's session for good; restart the server once the cause is mended", "error", err)
		report(err)
	}
	b.gateway = gateway.New(b.cfg.Token, onEvent, onClose,
		gateway.WithURL(info.URL), gateway.WithDialer(newDialer()), gateway.WithLogger(b.cfg.Log),
		gateway.WithBrowser("warpcup"), gateway.WithDevice("warpcup"))
	if err := b.gateway.Open(ctx); err != nil {
		return fmt.Errorf("opening the gateway: %w", err)
	}
	select {
	case err := <-opened:
		return err
	case <-ctx.Done():
		return errors.Join(errors.New("the gateway did not confirm the login"), ctx.Err())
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
		return watchedConn{conn}, nil
	}
	return &dialer
}

// watchedConn fails a read that hears nothing for too long, upon which disgo reconnects and resumes.
type watchedConn struct{ net.Conn }

func (c watchedConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(silenceLimit)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}
