package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/text/encoding/unicode"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/report"
)

func (b *browser) holds(expression string) bool {
	b.t.Helper()
	return run(b, chromedp.Evaluate[bool]("Boolean("+expression+")"))
}

func (b *browser) saved(name, content string) string {
	file := filepath.Join(b.t.TempDir(), name)
	check(b.t, os.MkdirAll(filepath.Dir(file), 0o755))
	check(b.t, os.WriteFile(file, []byte(content), 0o644))
	return file
}

// drop drags files in from the desktop.
func (b *browser) drop(files ...string) {
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: files, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		must(chromedp.Call(b.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 700, Y: 400, Data: data}))
	}
}

// tabTo presses Tab until the element has the focus. Each stop on the way must show that it has it.
func (b *browser) tabTo(selector string) {
	b.t.Helper()
	for range 60 {
		if b.holds(fmt.Sprintf("document.activeElement.matches(%q)", selector)) {
			return
		}
		b.do(chromedp.KeyEvent(kb.Tab))
		if b.holds("document.activeElement !== document.body && getComputedStyle(document.activeElement).outlineStyle === 'none'") {
			b.t.Errorf("the focus is not shown on %s", run(b, chromedp.Evaluate[string]("document.activeElement.outerHTML")))
		}
	}
	b.t.Fatalf("Tab does not reach %s", selector)
}

func inBrowser(t *testing.T, sight sight, changes ...func(*contest.Config)) (*site, *browser) {
	t.Parallel()
	s := start(t, changes...)
	return s, newBrowser(t, s.server.URL, sight)
}

func TestABoardChangesWithNoReloadAndKeepsTheFocus(t *testing.T) {
	s, b := inBrowser(t, undrawn)
	first := s.verified("first")
	s.Score(first, 200)
	b.open("/challenges/matmul")
	b.holds("window.sameDocument = true")
	author := fmt.Sprintf("#board a[href='/users/%d']", s.User(first).ID)
	b.tabTo(author)

	s.Score(contesttest.Identity("unlisted"), 80)
	s.Score(s.verified("second"), 100)
	b.awaitText("#board tr:has(.place-1)", "second")
	b.awaitText("#board .changed", "100.0")
	b.awaitText("#announcer", "The record is 100.0 µs, by second.")
	b.await("document.querySelectorAll('.chart circle').length === 2")
	if !b.holds(fmt.Sprintf("sameDocument && document.activeElement.matches(%q) && !document.body.innerText.includes('unlisted')", author)) {
		t.Error("the page was loaded again, has lost the focus, or shows an unverified user")
	}

	// The browser connects again by itself, and is sent what it has missed.
	s.server.CloseClientConnections()
	s.Score(first, 60)
	b.awaitText("#board tr:has(.place-1)", "60.00")
}

func TestADroppedFileIsFollowedToItsReport(t *testing.T) {
	s, b := inBrowser(t, undrawn, func(cfg *contest.Config) { cfg.Limits.SourceBytes = 8192 })
	b.signIn(s, s.verified("first"))
	b.open("/submit")
	b.do(fill("#source", "typed"))
	for refusal, files := range map[string][]string{
		"larger than the limit of 8.0 KiB": {b.saved("large.cu", strings.Repeat("/", 8193))},
		"entry is one file":                {b.saved("one.cu", "//"), b.saved("two.cu", "//")},
		"empty.cu; it is empty":            {b.saved("empty.cu", "")},
		"kernels; it is empty, or a":       {filepath.Dir(b.saved("kernels/one.cu", "//"))},
	} {
		b.drop(files...)
		b.awaitText("#file-problem", refusal)
		b.await("source.value === 'typed'")
	}
	b.drop(b.saved("mine.cu", "\ufeff"+strings.ReplaceAll(contesttest.Source, "\n", "\r\n")))
	b.await("source.value.includes('__global__') && document.getElementById('file-problem').hidden")
	sent := func(file string) {
		t.Helper()
		b.leave(click("#send"))
		b.awaitText("main", "Place 1 in the queue")
		lease := s.Take()
		if e := lease.Job().Entry; e.File != file || e.Source != contesttest.Source {
			t.Errorf("%s arrives as %s: %q", file, e.File, e.Source)
		}
		lease.Progress(report.Progress{Stage: report.Compiling})
		b.awaitText(".steps [aria-current]", "Compiling")
		lease.Progress(report.Progress{Stage: report.Running, Done: 3, Total: 4})
		b.awaitText("main", "75 %")
		r := s.Report(report.WrongAnswer)
		r.Findings = []report.Finding{report.Errorf(report.KindUnwritten, 2, "C is never written")}
		s.Finish(lease, r)
		b.awaitText("h1", "Wrong answer")
		b.awaitText("#L2 + .finding", "C is never written")
	}
	sent("mine.cu")

	b.leave(click("main a[href^='/submit?from']"))
	b.await("source.value.includes('__global__')")
	b.do(fill("#source", "typed"))
	b.drop(b.saved("wide.cu", must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(contesttest.Source))))
	b.awaitText("#announcer", "wide.cu is ready")
	sent("wide.cu")

	b.open("/submit")
	b.drop(b.saved("a.out", "\x7fELF\x02\x01\x01\x00"))
	b.awaitText("#announcer", "a.out is ready")
	b.leave(click("#send"))
	b.awaitText("[role=alert]", "binary, not text")
}

func TestTheKeyboardAloneGoesFromAnInvitationToARank(t *testing.T) {
	s, b := inBrowser(t, undrawn)
	enter := chromedp.KeyEvent(kb.Enter)
	b.open("%s", must(s.Invite(t.Context(), contesttest.Organiser, "club", 1)).Path())
	b.tabTo("[name=name]")
	b.leave(chromedp.KeyEvent("first"), enter)

	b.tabTo(".skip")
	b.await("document.activeElement.getBoundingClientRect().top >= 0")
	b.do(enter)
	b.await("document.activeElement.id === 'main'")
	b.tabTo(".tile a[href='/challenges/matmul']")
	b.leave(enter)
	b.tabTo("main a[href^='/submit']")
	b.leave(enter)
	b.tabTo("summary")
	b.do(enter)
	b.tabTo("[name=block]")
	b.do(chromedp.KeyEvent("32x8"))
	b.tabTo("#send")
	b.tabTo("#source")
	b.leave(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))

	lease := s.Take()
	if e := lease.Job().Entry; e.Options.Block != "32x8" || e.Source != s.Config.Catalog.Find("matmul").Starter {
		t.Errorf("the entry is %+v", e)
	}
	s.Judge(lease, 100)
	b.awaitText("h1", "Accepted")
	b.tabTo("main a.button[href^='/challenges']")
	b.leave(enter)
	b.awaitText("#board .own", "first")
}

func TestAnInvitationTakesTheFocusAndTheThemeFollowsTheSystemUntilOneIsChosen(t *testing.T) {
	s, b := inBrowser(t, drawn)
	shows := func(dark bool) {
		t.Helper()
		b.await(fmt.Sprintf(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128 === %v`, dark))
		b.await(fmt.Sprintf("theme.ariaPressed === '%v'", dark))
	}
	b.open("%s", must(s.Invite(t.Context(), contesttest.Organiser, "club", 1)).Path())
	b.await("document.activeElement.name === 'name'")
	shows(false)
	b.prefer("dark")
	shows(true)
	b.tabTo("#theme")
	b.do(chromedp.KeyEvent(" "))
	shows(false)
	b.open("/standings")
	shows(false)
	// Choosing the system's own theme follows the system again.
	b.do(click("#theme"))
	shows(true)
	b.prefer("light")
	shows(false)
}

func TestAnOrganisersPageMovesOnWhenTheRoundClosesByItself(t *testing.T) {
	s, b := inBrowser(t, undrawn)
	b.signIn(s, s.organiser())
	must(chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"}))
	b.leave(click("a.button[href='/organiser/rounds/new']"))
	b.leave(fill("[name=name]", "spring"), click("[value=matmul]"), click("main form button"))
	b.awaitText(".timeline", "JST")
	s.Score(s.verified("first"), 100)

	// The page is now the answer to a form, which must not be sent again.
	b.leave(click("#delete summary"), fill("#delete [name=reason]", " "), click("#delete button"))
	b.awaitText("[role=alert]", "reason")
	s.Clock.Advance(7 * 24 * time.Hour)
	s.HoldFinal(nil)
	b.awaitText("main", "Winners, if you publish now")
	b.await("document.getElementById('publish') && !document.querySelector('[role=alert]')")
	b.leave(click("#publish summary"), click("#publish button"))
	b.awaitText("main", "Published winners")
	b.awaitText("main [role=status]", "The winners are published")
}

func TestDiscordsSignInAndTheFormsWorkWithNoScripts(t *testing.T) {
	t.Parallel()
	s := serve(t, compete(t), newDiscord(t).config())
	b := newBrowser(t, s.server.URL, undrawn)
	must(chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
	b.open("/submit?challenge=matmul")
	b.leave(click("a[href^='/auth/discord']"))
	b.leave(click("#send"))
	s.Judge(s.Take(), 100)
	b.awaitText("h1", "Accepted")
	if !b.holds("document.getElementById('theme').hidden") {
		t.Error("a script has run")
	}
}
