package register_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/register"
)

// The relay meets the real API in the command's tests. Here it meets what may stand in front of that.
func TestARelaySaysWhatIsWrongWithItsServer(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"does not take WARPCUP_TOKEN": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
		"has moved to /cup;":          func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/cup"+r.URL.Path, http.StatusFound) },
		"404 Not Found: check that":   http.NotFound,
		"200 OK: check that --server": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<h1>Welcome</h1>") },
		"reaching the server":         func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		site := httptest.NewServer(handler)
		defer site.Close()
		relay, dir := register.Relay{Server: site.URL + "/", Token: "secret"}, openFolder(t)
		_, err := relay.Realm(t.Context())
		says(t, fmt.Sprint(err), want)

		s := serve(t, dir, relay.Register)
		says(t, call(t.Context(), dir, someID), "the fault is ours")
		if log := s.log.String(); !strings.Contains(log, want) || strings.Contains(log, relay.Token) {
			t.Errorf("the log is %q, want %q and no token", log, want)
		}
	}
}
