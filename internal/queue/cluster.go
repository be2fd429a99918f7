package queue

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// Cluster is an external NATS.
type Cluster struct {
	// URL may list several nodes, with commas between them.
	URL string
	// Credentials names a file of NATS's own, or is "".
	Credentials string
}

// Check refuses a malformed address without repeating it, since it may hold a password.
func (c Cluster) Check() error {
	for node := range strings.SplitSeq(c.URL, ",") {
		u, err := url.Parse(strings.TrimSpace(node))
		if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" || u.RawQuery+u.Fragment != "" ||
			!slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) {
			return errors.New("give NATS's address as nats://USER:PASSWORD@HOST:4222, with the password percent-encoded and commas between nodes")
		}
	}
	return nil
}

// User returns the one in the address, or "".
func (c Cluster) User() string {
	first, _, _ := strings.Cut(c.URL, ",")
	u, err := url.Parse(strings.TrimSpace(first))
	if err != nil {
		return ""
	}
	// Alone it would be a token.
	if _, named := u.User.Password(); !named {
		return ""
	}
	return u.User.Username()
}

// String names the nodes alone.
func (c Cluster) String() string {
	var hosts []string
	for node := range strings.SplitSeq(c.URL, ",") {
		if u, err := url.Parse(strings.TrimSpace(node)); err == nil {
			hosts = append(hosts, u.Host)
		}
	}
	return strings.Join(hosts, ", ")
}

func (c Cluster) options() []nats.Option {
	if c.Credentials == "" {
		return nil
	}
	return []nats.Option{nats.UserCredentials(c.Credentials)}
}

// persistent keeps connecting, and sends nothing that is stale by then.
func persistent() []nats.Option {
	const pause = 500 * time.Millisecond
	return []nats.Option{nats.MaxReconnects(-1), nats.ReconnectWait(pause), nats.ReconnectJitter(pause, pause), nats.ReconnectBufSize(-1)}
}

func (h *Hub) joinCluster() error {
	cluster, log := h.cfg.Cluster, h.cfg.Log
	conn, err := nats.Connect(cluster.URL, append(append(cluster.options(), persistent()...),
		nats.Name("warpcup serve"), nats.PingInterval(2*time.Second), nats.IgnoreAuthErrorAbort(), logErrors(log),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				log.Warn("the connection to NATS is lost; submissions are still taken in", "error", err)
			}
		}),
		nats.ReconnectHandler(func(conn *nats.Conn) { log.Info("connected to NATS again", "node", conn.ConnectedAddr()) }))...)
	if err != nil {
		return fmt.Errorf("connecting to NATS at %s: %w", cluster, err)
	}
	if h.cluster = conn; conn.MaxPayload() < 2*partBytes {
		return fmt.Errorf("NATS at %s takes messages of %d bytes; set its max_payload to %d or more", cluster, conn.MaxPayload(), 2*partBytes)
	}
	if err := errors.Join(h.relay(), conn.Flush(), conn.LastError()); err != nil {
		return fmt.Errorf("NATS at %s must let a server publish and subscribe to warpcup.>: %w", cluster, err)
	}
	return nil
}

// relay passes the calls of this server's workers on to the cluster, and the answers back. What it cannot send is asked for again.
func (h *Hub) relay() error {
	via := ".via." + h.id + "."
	_, err1 := h.own.Subscribe(fromWorker+"*", func(msg *nats.Msg) {
		inboxes := toWorker + strings.TrimPrefix(msg.Subject, fromWorker)
		call := &nats.Msg{Subject: msg.Subject, Header: msg.Header, Data: msg.Data}
		if inbox, own := strings.CutPrefix(msg.Reply, inboxes+"."); own {
			call.Reply = inboxes + via + inbox
		}
		// The cluster would hang up on this server for a subject that is too long.
		if len(call.Reply) < longestReply && h.cluster.PublishMsg(call) != nil && call.Reply != "" {
			_ = h.own.PublishMsg(&nats.Msg{Subject: msg.Reply, Header: nats.Header{statusHeader: {noResponders}}})
		}
	})
	_, err2 := h.cluster.Subscribe(toWorker+"*"+via+">", func(msg *nats.Msg) {
		_ = h.own.PublishMsg(&nats.Msg{Subject: strings.Replace(msg.Subject, via, ".", 1), Header: msg.Header, Data: msg.Data})
	})
	return errors.Join(err1, err2, h.own.Flush())
}

const longestReply = 512
