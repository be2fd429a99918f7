package web

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"html"
	"io/fs"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
)

// crawled holds every page and file that can be reached from the home page, by their names in an export.
type crawled map[string]fetched

type fetched struct {
	address *url.URL
	// file holds the answer, whose links are still the site's.
	file string
}

// reference finds only attributes, since a quotation mark in text is escaped.
var reference = regexp.MustCompile(` (href|src)="([^"]*)"`)

// crawl asks the site's own public routes, so an export shows nothing that they do not.
func crawl(ctx context.Context, c *contest.Contest, scratch string) (crawled, error) {
	var log bytes.Buffer
	s := newSite(c, Config{Log: slog.New(slog.NewTextHandler(&log, nil))})
	s.exported = c.Now()
	site, found := s.handler(), crawled{}
	asked := map[string]bool{}
	for queue := []*url.URL{{Path: "/"}}; len(queue) > 0; queue = queue[1:] {
		address, name := queue[0], fileName(queue[0])
		if asked[name] {
			continue
		}
		asked[name] = true
		a := &answer{header: http.Header{}, status: http.StatusOK}
		site.ServeHTTP(a, (&http.Request{Method: http.MethodGet, URL: address, Header: http.Header{}}).WithContext(ctx))
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case a.status >= http.StatusInternalServerError:
			return nil, fmt.Errorf("rendering %s: %s", address, strings.TrimSpace(log.String()))
		case a.status != http.StatusOK:
			continue
		}
		found[name] = fetched{address, filepath.Join(scratch, strconv.Itoa(len(found)))}
		if err := os.WriteFile(found[name].file, a.Bytes(), 0o600); err != nil {
			return nil, err
		}
		if path.Ext(name) != ".html" {
			continue
		}
		for _, match := range reference.FindAllSubmatch(a.Bytes(), -1) {
			if target := within(address, match[2]); target != nil && fileName(target) != "" && !asked[fileName(target)] {
				queue = append(queue, target)
			}
		}
	}
	return found, nil
}

// within resolves a link, and returns nil for one that leaves the site or stays on its page.
func within(page *url.URL, link []byte) *url.URL {
	target, err := page.Parse(html.UnescapeString(string(link)))
	if err != nil || target.Scheme != "" || target.Host != "" || bytes.HasPrefix(link, []byte("#")) {
		return nil
	}
	return target
}

var plainName = regexp.MustCompile(`^[a-z0-9_./-]{1,200}$`)

// fileName returns such as "challenges/matmul/page-2.html", or "" for an address that makes no safe name.
func fileName(address *url.URL) string {
	name, query := cmp.Or(strings.TrimPrefix(address.Path, "/"), "index"), address.Query()
	for _, key := range slices.Sorted(maps.Keys(query)) {
		name += "/" + key + "-" + query.Get(key)
	}
	if path.Ext(name) == "" {
		name += ".html"
	}
	if !plainName.MatchString(name) || !fs.ValidPath(name) {
		return ""
	}
	return name
}

// content returns a file with its links made relative. A link to what is not exported becomes plain text.
func (found crawled) content(name string) ([]byte, error) {
	page := found[name]
	content, err := os.ReadFile(page.file)
	if path.Ext(name) != ".html" {
		return content, err
	}
	return reference.ReplaceAllFunc(content, func(attribute []byte) []byte {
		match := reference.FindSubmatch(attribute)
		target := within(page.address, match[2])
		if target == nil {
			return attribute
		} else if _, exported := found[fileName(target)]; !exported {
			return nil
		}
		relative := url.URL{Path: strings.Repeat("../", strings.Count(name, "/")) + fileName(target), Fragment: target.Fragment}
		return fmt.Appendf(nil, ` %s="%s"`, match[1], html.EscapeString(relative.String()))
	}), err
}

// answer takes the place of a connection.
type answer struct {
	bytes.Buffer
	header http.Header
	status int
}

func (a *answer) Header() http.Header    { return a.header }
func (a *answer) WriteHeader(status int) { a.status = status }
