package web_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/web"
)

// exported returns the text of each file in the folder after an export.
func (s *site) exported(dir string) map[string]string {
	s.t.Helper()
	check(s.t, web.Export(s.t.Context(), s.Contest, dir))
	files := map[string]string{}
	check(s.t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[name] = string(must(os.ReadFile(filepath.Join(dir, name))))
		}
		return err
	}))
	return files
}

func TestAnExportIsWholePublicAndReadableFromAnyFolder(t *testing.T) {
	t.Parallel()
	s, dir := newSeason(t), filepath.Join(t.TempDir(), "cup")
	own := *s.Config.Catalog.Find("scan")
	own.Name, own.Statement = "own", "See [the standings](/standings#main), [send](/submit), [odd](/rounds?q=../../x) and [none](notes.md)."
	check(t, s.AddChallenge(t.Context(), &own))
	files := s.exported(dir)
	for name, part := range map[string]string{
		"index.html": "Spring Kernel Cup", "challenges/matmul.html": ">first<", "challenges/matmul/starter.cu": "__global__",
		"challenges/matmul/board-1/round-all-time.html": "(modelled)", "rounds/autumn/winners.csv": "a GPU", "standings.html": ">twelfth<",
		"challenges/own.html": `<a href="../standings.html#main">the standings</a>, ` +
			`<a>send</a>, <a>odd</a> and <a>none</a>`,
		fmt.Sprintf("submissions/%d.html", s.accepted): "are private until the round spring closes",
	} {
		if !strings.Contains(files[name], part) {
			t.Errorf("%s lacks %s", name, part)
		}
	}
	for _, private := range []string{
		"<form", "data-live", "Sign in", "unverified", "challenges/softmax", "Wrong answer", "Submit a kernel", "void reference",
	} {
		if pages := slices.DeleteFunc(holders(files, private), func(name string) bool { return path.Ext(name) != ".html" }); len(pages) > 0 {
			t.Errorf("%s is in %q", private, pages)
		}
	}
	for name, text := range files {
		if path.Ext(name) != ".html" {
			continue
		}
		for _, link := range attributes(text, "href", "src") {
			target := must(url.Parse(link))
			if _, there := files[path.Join(path.Dir(name), target.Path)]; target.Path != "" && (!there || path.IsAbs(target.Path)) {
				t.Errorf("%s links to %s", name, target)
			}
		}
	}

	host := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(dir))))
	t.Cleanup(host.Close)
	b := newBrowser(t, "", undrawn)
	for _, b.base = range []string{"file://" + filepath.ToSlash(dir), host.URL + "/cup"} {
		b.open("/index.html")
		b.leave(click(".tile a[href*=matmul]"))
		b.leave(click("#board tbody a[href*=users]"))
		b.awaitText("h1", "first")
		b.await("!document.getElementById('theme').hidden && getComputedStyle(document.body).display === 'flex'")
	}
}

func TestASecondExportRemovesOnlyItsOwnPages(t *testing.T) {
	s, dir := start(t, fewChallenges), t.TempDir()
	first := s.verified("first")
	s.OpenRound(contest.RoundSpec{})
	id := s.Score(first, 100)
	must(s.CloseRound(t.Context(), contesttest.Organiser, "spring", ""))
	source, user := fmt.Sprintf("submissions/%d/source.txt", id), fmt.Sprintf("users/%d.html", s.User(first).ID)
	if files := s.exported(dir); files[source] != contesttest.Source || files[user] == "" {
		t.Fatalf("the first export lacks %s or %s", source, user)
	}
	for _, name := range []string{"CNAME", "users/notes.html"} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte("kept"), 0o644))
	}
	must(s.Ban(t.Context(), contesttest.Organiser, s.User(first).ID, "cheating"))
	files := s.exported(dir)
	if files[user] != "" || files["CNAME"] != "kept" || files["users/notes.html"] != "kept" ||
		strings.Contains(files["index.html"], ">first<") {
		t.Errorf("the second export has these:\n%s", files[".warpcup-export"])
	}
	if _, err := os.Stat(filepath.Join(dir, "submissions")); err == nil {
		t.Error("the banned user's submissions are still there")
	}
}

func TestAFailedExportChangesNothing(t *testing.T) {
	s, dir := start(t, fewChallenges), t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "index.html"), []byte("kept"), 0o644))
	fails := func(cause string) {
		err := web.Export(t.Context(), s.Contest, dir)
		if err == nil || !strings.Contains(err.Error(), cause) || len(must(os.ReadDir(dir))) != 1 {
			t.Errorf("the export gave %v, and left %v; want %q", err, must(os.ReadDir(dir)), cause)
		}
	}
	fails("index.html is there already")
	s.Stop()
	fails("database is closed")
}
