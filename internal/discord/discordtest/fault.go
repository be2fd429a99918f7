package discordtest

import (
	"net/http"
	"time"
)

// hangUpStatus drops the connection in place of an answer.
const hangUpStatus = -1

// Fault is one way for Discord to fail a request that is in order.
type Fault func(*Server, http.Header, *request) response

// Inject makes the next requests on a route meet the faults, one each.
func (s *Server) Inject(route Route, faults ...Fault) {
	s.update(func() { s.faults[route] = append(s.faults[route], faults...) })
}

// Mend drops the faults that a route has yet to meet.
func (s *Server) Mend(route Route) { s.update(func() { delete(s.faults, route) }) }

// RateLimited is a 429 for the request's bucket.
func RateLimited(wait time.Duration) Fault {
	return func(s *Server, header http.Header, r *request) response {
		*s.limits.bucket(r) = bucket{used: toldToWait, resets: time.Now().Add(wait)}
		return tooMany(header, wait, false)
	}
}

// GloballyRateLimited is a 429 that names no bucket.
func GloballyRateLimited(wait time.Duration) Fault {
	return func(s *Server, header http.Header, _ *request) response {
		s.limits.globalUntil = time.Now().Add(wait)
		return tooMany(header, wait, true)
	}
}

// Down is a 502.
func Down() Fault {
	return func(*Server, http.Header, *request) response { return response{status: http.StatusBadGateway} }
}

// Forbidden is a missing permission.
func Forbidden() Fault {
	return func(*Server, http.Header, *request) response {
		return refusal(http.StatusForbidden, 50013, "Missing Permissions")
	}
}

// UnknownServer is what a bot gets that has been removed from the server.
func UnknownServer() Fault {
	return func(*Server, http.Header, *request) response {
		return refusal(http.StatusNotFound, 10004, "Unknown Guild")
	}
}

// Unfit is a body that Discord refuses by a rule which the stand-in lacks.
func Unfit() Fault {
	return func(*Server, http.Header, *request) response {
		return refusal(http.StatusBadRequest, 50035, "Invalid Form Body")
	}
}

// AnswerLost carries the request out, and drops the connection before the answer.
func AnswerLost() Fault {
	return func(s *Server, _ http.Header, r *request) response {
		if i := s.interactions[r.PathValue("interaction_token")]; i != nil {
			i.deliveries++
		}
		return response{status: hangUpStatus, violation: handlers[r.route](s, r).violation}
	}
}
