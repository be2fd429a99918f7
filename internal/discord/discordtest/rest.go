package discordtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// Route is a method and a path, as the OpenAPI file spells them.
type Route string

// The routes that the stand-in serves.
const (
	GetApplication Route = "GET /applications/@me"
	GetGateway     Route = "GET /gateway/bot"
	SetCommands    Route = "PUT /applications/{application_id}/commands"
	Acknowledge    Route = "POST /interactions/{interaction_id}/{interaction_token}/callback"
	EditReply      Route = "PATCH /webhooks/{webhook_id}/{webhook_token}/messages/@original"
	OpenDirect     Route = "POST /users/@me/channels"
	PostMessage    Route = "POST /channels/{channel_id}/messages"
	GetMember      Route = "GET /guilds/{guild_id}/members/{user_id}"
)

var handlers = map[Route]func(*Server, *request) response{
	GetApplication: (*Server).getApplication,
	GetGateway:     (*Server).getGateway,
	SetCommands:    (*Server).setCommands,
	Acknowledge:    (*Server).acknowledge,
	EditReply:      (*Server).editReply,
	OpenDirect:     (*Server).openDirect,
	PostMessage:    (*Server).postMessage,
	GetMember:      (*Server).getMember,
}

// needsBotToken is false where an interaction's token stands in for it.
func (r Route) needsBotToken() bool { return r != Acknowledge && r != EditReply }

const maxRequestBytes = 25 << 20

var userAgent = regexp.MustCompile(`^DiscordBot \(\S+, [^)]*\)`)

// object is JSON on its way to the bot.
type object map[string]any

type request struct {
	*http.Request
	route   Route
	arrived time.Time
	// payload is the JSON body, or the part payload_json.
	payload []byte
	files   []File
}

type response struct {
	status int
	body   any
	// violation is set where the bot is to blame.
	violation string
}

func ok(body any) response { return response{status: http.StatusOK, body: body} }

// refusal is an error that a well-behaved bot can meet.
func refusal(status, code int, message string) response {
	return response{status: status, body: object{"code": code, "message": message}}
}

// blame is an error that only a faulty bot meets.
func blame(status, code int, format string, args ...any) response {
	r := refusal(status, code, fmt.Sprintf(format, args...))
	r.violation = fmt.Sprintf(format, args...)
	return r
}

func badBody(err error) response { return blame(http.StatusBadRequest, 50035, "%v", err) }

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /gateway", s.serveGateway)
	for route := range handlers {
		mux.HandleFunc(strings.Replace(string(route), " ", " "+apiRoot, 1), func(w http.ResponseWriter, r *http.Request) {
			s.serve(w, &request{Request: r, route: route})
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s.update(func() { s.violate("there is no route %s %s", r.Method, r.URL.Path) })
		http.NotFound(w, r)
	})
	return mux
}

// Requests waits until at least n requests have come on a route, and returns their count.
// One that a full bucket turns away is not counted, since only the speed of the test decides that.
func (s *Server) Requests(route Route, n int) (count int) {
	s.t.Helper()
	s.await(func() string { return fmt.Sprintf("%d requests %s", n, route) }, func() bool {
		count = s.requests[route]
		return count >= n
	})
	return count
}

func (s *Server) serve(w http.ResponseWriter, r *request) {
	s.update(func() { r.arrived = s.now() })
	body, err := io.ReadAll(io.LimitReader(r.Body, maxRequestBytes+1))
	if err != nil {
		return
	}
	malformed := r.parse(body)
	if malformed == nil {
		malformed = s.spec.check(r)
	}
	var answer response
	s.update(func() {
		s.requests[r.route]++
		answer = s.answer(w.Header(), r, malformed)
		if answer.violation != "" {
			s.violate("%s: %s", r.route, answer.violation)
		}
	})
	if answer.status == hangUpStatus {
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(answer.status)
	if answer.body != nil {
		_ = json.NewEncoder(w).Encode(answer.body)
	}
}

func (s *Server) answer(header http.Header, r *request, malformed error) response {
	switch {
	case !userAgent.MatchString(r.UserAgent()):
		return blame(http.StatusForbidden, 40333, "the User-Agent %q is not DiscordBot (url, version)", r.UserAgent())
	case r.route.needsBotToken() && r.Header.Get("Authorization") != "Bot "+Token:
		return refusal(http.StatusUnauthorized, 0, "401: Unauthorized")
	case malformed != nil:
		return badBody(malformed)
	}
	if over, limited := s.limits.take(header, r); limited {
		s.requests[r.route]--
		return over
	}
	if faults := s.faults[r.route]; len(faults) > 0 {
		s.faults[r.route] = faults[1:]
		return faults[0](s, header, r)
	}
	return handlers[r.route](s, r)
}

func (r *request) parse(body []byte) error {
	mediaType, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch {
	case r.Method == http.MethodGet:
		return nil
	case len(body) > maxRequestBytes:
		return errors.New("the request is over 25 MiB")
	case mediaType == "application/json":
		r.payload = body
		return nil
	case mediaType == "multipart/form-data":
		return r.parseParts(multipart.NewReader(bytes.NewReader(body), params["boundary"]))
	}
	return fmt.Errorf("the Content-Type is %q", mediaType)
}

func (r *request) parseParts(parts *multipart.Reader) error {
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		data, err := io.ReadAll(part)
		switch {
		case err != nil:
			return err
		case part.FormName() == "payload_json":
			r.payload = data
		case part.FormName() == fmt.Sprintf("files[%d]", len(r.files)) && part.FileName() != "":
			r.files = append(r.files, File{Name: part.FileName(), Text: string(data)})
		default:
			return fmt.Errorf("the part %q is neither payload_json nor the next named file", part.FormName())
		}
	}
}

func (s *Server) getApplication(*request) response {
	return ok(object{"id": ApplicationID, "name": "warpcup", "owner": Owner.object()})
}

func (s *Server) getGateway(*request) response {
	limit := object{"total": dailyLogins, "remaining": s.gateway.loginsLeft, "reset_after": time.Hour.Milliseconds(), "max_concurrency": 1}
	return ok(object{"url": s.gatewayURL(), "shards": 1, "session_start_limit": limit})
}
