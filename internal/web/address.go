package web

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// path is the page's, also for its stream.
func (v *visit) path() string {
	if rest, live := strings.CutPrefix(v.r.URL.EscapedPath(), livePrefix+"/"); live {
		return "/" + rest
	}
	return v.r.URL.EscapedPath()
}

// link returns the page's address with the parameters that pages read, changed by pairs of a name and a value.
func (v *visit) link(changes ...string) string {
	var pairs []string
	for _, name := range []string{"board", "round", "all", "challenge", "from", "q", "page"} {
		pairs = append(pairs, name, v.query(name))
	}
	return withQuery(v.path(), append(pairs, changes...)...)
}

// withQuery adds pairs of a name and a value to a path. The last of a name counts, and an empty one is left out.
func withQuery(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if query.Set(pairs[i], pairs[i+1]); pairs[i+1] == "" {
			query.Del(pairs[i])
		}
	}
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}

// absolute returns an address that can be passed on.
func (v *visit) absolute(path string) string {
	switch {
	case v.origin != "":
		return v.origin + path
	case v.r.TLS != nil:
		return "https://" + v.r.Host + path
	}
	return "http://" + v.r.Host + path
}

// signInPath leads back to this page afterwards, unless its address may hold a token.
func (v *visit) signInPath() string {
	if v.r.Method == http.MethodPost || v.path() == "/" || v.r.Pattern == "/" || signingIn.MatchString(v.path()) {
		return "/login"
	}
	return withQuery("/login", "next", v.link())
}

var (
	signingIn = regexp.MustCompile(`^/(login|join|auth)\b`)
	// ownPath has nothing that a browser could read as another host.
	ownPath = regexp.MustCompile(`^(/[\w-][\w.-]*)+(\?[\w.=&%+-]*)?$`)
)

// local returns a path on this site as it is, and the home page for all else.
func local(path string) string {
	if ownPath.MatchString(path) {
		return path
	}
	return "/"
}
