package discordtest

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/gorilla/websocket"
)

// The gateway's opcodes.
const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatAck   = 11
)

// The gateway's close codes.
const (
	CloseUnknownError         = 4000
	CloseAuthenticationFailed = 4004

	closeUnknownOpcode     = 4001
	closeDecodeError       = 4002
	closeDisallowedIntents = 4014
)

const (
	// Discord asks for one every 41 s. disgo's heartbeat reads the sequence with
	// no lock, so one that fell within a test would fail it under -race.
	heartbeatIntervalMS = 3_600_000
	maxFrameBytes       = 4096
	dailyLogins         = 1000
	// privilegedIntents are members, presences and message content.
	privilegedIntents = 1<<1 | 1<<8 | 1<<15
)

type frame struct {
	Op       int    `json:"op"`
	Data     any    `json:"d"`
	Sequence int    `json:"s,omitempty"`
	Type     string `json:"t,omitempty"`
}

// login is the data of an identify or a resume.
type login struct {
	Token    string `json:"token"`
	Intents  int    `json:"intents"`
	Session  string `json:"session_id"`
	Sequence int    `json:"seq"`
}

// gatewayState is the newest session, the only one that gets events.
type gatewayState struct {
	conn    *websocket.Conn
	session string
	// events are the session's dispatches, kept for a resume.
	events     []frame
	loginsLeft int
}

// SetLoginsLeft sets what remains of the day's identifies.
func (s *Server) SetLoginsLeft(n int) { s.update(func() { s.gateway.loginsLeft = n }) }

// Logins returns how often the bot has identified. A resume does not count.
func (s *Server) Logins() (n int) {
	s.update(func() { n = dailyLogins - s.gateway.loginsLeft })
	return n
}

// Disconnect closes the gateway with a code. Events wait for the bot to resume.
func (s *Server) Disconnect(code int) { s.update(func() { s.hangUp(s.gateway.conn, code) }) }

func (s *Server) hangUp(conn *websocket.Conn, code int) {
	// A bot that has gone needs no telling.
	_ = conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""))
	if s.gateway.conn == conn {
		s.gateway.conn = nil
	}
}

func (s *Server) gatewayURL() string {
	return "ws" + strings.TrimPrefix(s.api.URL, "http") + "/gateway"
}

func (s *Server) serveGateway(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	s.update(func() {
		if query := r.URL.Query(); query.Get("v") != "10" || query.Get("encoding") != "json" {
			s.violate("the gateway was opened with %q and speaks only v=10&encoding=json", r.URL.RawQuery)
		}
		send(conn, frame{Op: opHello, Data: object{"heartbeat_interval": heartbeatIntervalMS}})
	})
	for {
		_, data, err := conn.ReadMessage()
		if err != nil {
			return
		}
		s.update(func() { s.receive(conn, data) })
	}
}

func (s *Server) receive(conn *websocket.Conn, data []byte) {
	var f struct {
		Op   int             `json:"op"`
		Data json.RawMessage `json:"d"`
	}
	var l login
	switch {
	case len(data) > maxFrameBytes || json.Unmarshal(data, &f) != nil:
		s.violate("a gateway frame is not JSON of at most %d bytes", maxFrameBytes)
		s.hangUp(conn, closeDecodeError)
	case f.Op == opHeartbeat:
		send(conn, frame{Op: opHeartbeatAck})
	case f.Op != opIdentify && f.Op != opResume || json.Unmarshal(f.Data, &l) != nil:
		s.violate("the gateway got opcode %d, which the bot has no use for", f.Op)
		s.hangUp(conn, closeUnknownOpcode)
	case l.Token != Token:
		s.hangUp(conn, CloseAuthenticationFailed)
	case l.Intents&privilegedIntents != 0:
		s.violate("the intents %d hold a privileged one", l.Intents)
		s.hangUp(conn, closeDisallowedIntents)
	case f.Op == opIdentify:
		s.gateway = gatewayState{conn: conn, session: s.snowflake(), loginsLeft: s.gateway.loginsLeft - 1}
		s.dispatch("READY", object{
			"v":                  10,
			"user":               object{"id": ApplicationID, "username": "warpcup", "bot": true},
			"guilds":             []object{{"id": ServerID, "unavailable": true}},
			"session_id":         s.gateway.session,
			"resume_gateway_url": s.gatewayURL(),
			"application":        object{"id": ApplicationID, "flags": 0},
		})
	case l.Session != s.gateway.session || l.Sequence > len(s.gateway.events):
		send(conn, frame{Op: opInvalidSession, Data: false})
	default:
		s.gateway.conn = conn
		for _, missed := range s.gateway.events[l.Sequence:] {
			send(conn, missed)
		}
		s.dispatch("RESUMED", object{})
	}
}

func (s *Server) dispatch(event string, data object) {
	f := frame{Op: opDispatch, Type: event, Sequence: len(s.gateway.events) + 1, Data: data}
	s.gateway.events = append(s.gateway.events, f)
	if s.gateway.conn != nil {
		send(s.gateway.conn, f)
	}
}

// send is called under the lock. What is lost with a connection is sent again on a resume.
func send(conn *websocket.Conn, f frame) { _ = conn.WriteJSON(f) }
