package web_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
)

// editor returns what the submit page's editor holds.
func (r reply) editor() string { return r.find(`(?s)<textarea id="source"[^>]*>\n(.*?)</textarea>`) }

func (r reply) keeps(source string) reply {
	r.visitor.site.t.Helper()
	if got := r.editor(); got != source {
		r.visitor.site.t.Fatalf("after %s the editor holds %.200q; want %.200q", r.request, got, source)
	}
	return r
}

// taken returns the submission that a form has made.
func (r reply) taken() contest.Details {
	s := r.visitor.site
	s.t.Helper()
	var id job.ID
	must(fmt.Sscanf(r.want(http.StatusSeeOther).header.Get("Location"), "/submissions/%d", &id))
	return must(s.Details(s.t.Context(), contesttest.Organiser, id))
}

func TestASourceArrivesTheSameHoweverItWasSaved(t *testing.T) {
	s := start(t)
	v := s.as(s.verified("first"))
	const source = contesttest.Source + "// C = A·B\n"
	crlf := strings.ReplaceAll(source, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf))
	}
	for _, c := range []struct {
		file string
		form []string
	}{
		{"entry.cu", []string{"source", crlf, "upload", ""}},
		{"mine.cu", []string{"file", " mine.cu ", "source", source}},
		{"plain.cu", []string{"file", "typed.cu", "source", "what was pasted before", "plain.cu", source}},
		{"notepad.cu", []string{"notepad.cu", "\ufeff" + crlf}},
		{"little.cu", []string{"little.cu", utf16(unicode.LittleEndian)}},
		{"big.cu", []string{"big.cu", utf16(unicode.BigEndian)}},
		{"größe 2.cu", []string{`C:\Users\größe 2.cu`, source}},
	} {
		d := v.submit(c.form...).taken()
		if d.File != c.file || d.Entry.Source != source || d.Challenge != "matmul" || d.Test {
			t.Errorf("%s arrives as %s, for %s: %q", c.file, d.File, d.Challenge, d.Entry.Source)
		}
		if got := v.get("/submissions/%d/source.txt", d.ID).ok().body; got != source {
			t.Errorf("the download of %s is %q", c.file, got)
		}
	}
}

func TestPastedPTXIsTakenForWhatItIs(t *testing.T) {
	s := start(t)
	v, ptx := s.as(s.verified("first")), string(must(os.ReadFile("../../examples/matmul.ptx")))
	// The page that a challenge's button opens has a file's name in it.
	for _, file := range []string{"", v.get("/submit?challenge=matmul").find(`name="file" value="([^"]*)"`)} {
		if d := v.submit("file", file, "source", ptx).taken(); d.Entry.Language != entry.PTX {
			t.Errorf("under the name %q it is taken for %s", file, d.Entry.Language)
		}
	}
}

func TestOptionsWinOverTheCommentAndComeBackForEditing(t *testing.T) {
	s := start(t)
	v := s.as(s.verified("first"))
	v.get("/submit?challenge=scan").ok(`value="scan" selected`).lacks(`href="/submit"`).keeps(s.Config.Catalog.Find("scan").Starter)
	d := v.submit("block", " 32x8 ", "grid", "", "transpose_a", "true", "transpose_b", "", "test", "1", "source", contesttest.Source).taken()
	if o := d.Entry.Options; o.Block != "32x8" || o.Grid != "(64,64)" || !*o.TransposeA || o.TransposeB != nil || !d.Test {
		t.Errorf("the options are %+v, and Test is %v", o, d.Test)
	}
	// The grid is the comment's, so an edit there must still count.
	v.get("/submit?from=%d", d.ID).ok(`name="block" value="32x8"`, `name="grid" value=""`, `value="true" selected`).keeps(contesttest.Source)
}

func TestAFormSentTwiceMakesOneSubmission(t *testing.T) {
	s := start(t)
	v := s.as(s.verified("first"))
	key := v.get("/submit").find(`name="key" value="([^"]+)"`)
	send := func(v *visitor, source string) job.ID { return v.submit("key", key, "source", source).taken().ID }
	first := send(v, contesttest.Source)
	again, edited, other := send(v, contesttest.Source), send(v, contesttest.Source+"\n"), send(s.as(s.verified("second")), contesttest.Source)
	if again != first || edited == first || other == first {
		t.Errorf("the first is %d, the same form %d, an edited one %d and another user's %d", first, again, edited, other)
	}
}

func TestABadEntryIsRefusedWithItsCauseAndStaysInTheForm(t *testing.T) {
	s := start(t)
	v := s.as(s.verified("first"))
	const source = "\n" + contesttest.Source + "// </textarea> &amp;\n"
	v.submit("challenge", "matmull", "source", source).want(http.StatusUnprocessableEntity, "matmull").keeps(source)
	v.submit("block", "16,,", "mine.cu", source).want(http.StatusUnprocessableEntity, `value="mine.cu"`, `value="16,,"`).keeps(source)
	v.submit("source", " \r\n").want(http.StatusUnprocessableEntity, "empty")
	v.submit("source", source, "a.out", "\x7fELF\x02\x01\x00").want(http.StatusUnprocessableEntity, "binary, not text").keeps(source)
	v.post("/submit", "source", source).want(http.StatusUnprocessableEntity, "did not arrive whole")
	cut := "--b\r\nContent-Disposition: form-data; name=\"source\"\r\n\r\n" + source
	v.do(http.MethodPost, "/submit", "multipart/form-data; boundary=b", strings.NewReader(cut)).want(http.StatusUnprocessableEntity, "whole")
	v.get("/submissions").ok("0 submissions")
}

func TestTheSizeLimitIsExact(t *testing.T) {
	const limit, refusal = 4096, "larger than the limit of 4.0 KiB (WARPCUP_MAX_SOURCE_BYTES)"
	s := start(t, func(cfg *contest.Config) { cfg.Limits.SourceBytes = limit })
	v := s.as(s.verified("first"))
	full := contesttest.Source + strings.Repeat("\n", limit-len(contesttest.Source))
	v.submit("full.cu", full).taken()
	v.submit("source", strings.ReplaceAll(full, "\n", "\r\n")).taken()

	v.submit("block", "8x8", "source", "kept", "over.cu", full+"\n").want(http.StatusRequestEntityTooLarge, refusal, `"8x8"`).keeps("kept")
	v.submit("source", full+"x").want(http.StatusRequestEntityTooLarge, refusal).keeps(full + "x")
	v.submit("block", "8x8", "source", strings.Repeat(full, 40)).want(http.StatusRequestEntityTooLarge, refusal, `"8x8"`)
	v.post("/account/tokens", "label", strings.Repeat("x", 70<<10)).want(http.StatusRequestEntityTooLarge, "limit of 64 KiB")
	v.get("/submissions").ok("2 submissions")
}

func TestEveryOtherRefusalKeepsTheSourceToo(t *testing.T) {
	s := start(t, func(cfg *contest.Config) { cfg.Limits.Waiting, cfg.Limits.PerMinute = 1, 2 })
	first := s.verified("first")
	v := s.as(first)
	refused := func(status int, cause string) {
		t.Helper()
		r := v.submit("block", "8x8", "source", contesttest.Source).want(status, cause, `value="8x8"`).keeps(contesttest.Source)
		if later := r.header.Get("Retry-After"); (later != "") != (status == http.StatusTooManyRequests) {
			t.Errorf("with the status %d, Retry-After is %q", status, later)
		}
	}
	s.Enter(first)
	refused(http.StatusTooManyRequests, "WARPCUP_MAX_WAITING")
	s.Judge(s.Take(), 100)
	s.Score(first, 90)
	refused(http.StatusTooManyRequests, "WARPCUP_MAX_PER_MINUTE")
	check(t, s.Pause(t.Context(), contesttest.Organiser, "a new driver"))
	refused(http.StatusServiceUnavailable, "a new driver")
	must(s.Ban(t.Context(), contesttest.Organiser, s.User(first).ID, "cheating"))
	refused(http.StatusForbidden, "banned")
	v.post("/logout")
	refused(http.StatusUnauthorized, "signed out")
	v = s.as(first)
	s.Stop()
	refused(http.StatusInternalServerError, "on our side")
}
