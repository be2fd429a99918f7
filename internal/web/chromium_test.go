package web_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/warpcup/warpcup/internal/contest"
)

// browser is a tab of a real Chromium. Anything on its console, where breaches of the policy go too,
// fails the test, and so does a request for anything that the test does not serve.
type browser struct {
	t   *testing.T
	ctx context.Context
	// base is put before paths.
	base string
	// looks are in the order of the next inspection.
	looks []look
}

// nowhere is the one missing page that a test may ask for.
const nowhere = "/nowhere"

var (
	ownAddress = regexp.MustCompile(`^(http://127\.0\.0\.1:\d+/|file:///)`)
	// provoked is what a browser remarks on a refused form, and on a stream that a test has cut.
	provoked = regexp.MustCompile(`status of 422|ERR_INCOMPLETE_CHUNKED_ENCODING`)
)

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const reason = "this test needs a browser, and none of chromium, chromium-browser and google-chrome is on PATH"
	if ci, _ := strconv.ParseBool(os.Getenv("CI")); ci {
		t.Fatal(reason)
	}
	t.Skip(reason)
	return ""
}

// chromium is the one process that all tests share, since starting it costs more than most of them do.
var chromium struct {
	start sync.Once
	ctx   context.Context
	err   error
	stop  context.CancelFunc
}

// needless features draw Chromium's own toolbar as pages, start processes ahead of need, or build a frame anew for each page.
var needless = strings.Fields(`Translate BlinkGenPropertyTrees WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup InitialWebUI
	WebUIReloadButton PreloadTopChromeWebUI SpareRendererForSitePerProcess BackForwardCache RenderDocument PaintHolding`)

func startChromium(path string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-features", strings.Join(needless, ",")),
		// A tab then keeps the process that it began with.
		chromedp.Flag("disable-site-isolation-trials", true), chromedp.Flag("renderer-process-limit", "1"))
	var allocator context.Context
	allocator, chromium.stop = chromedp.NewExecAllocator(context.Background(), options...)
	chromium.ctx, _ = chromedp.NewContext(allocator)
	chromium.err = chromedp.Do(chromium.ctx)
}

// sight says whether a tab is drawn. One that is not still lays its pages out and runs their scripts, at a fraction of the cost.
type sight bool

// Autofocus, the events of media queries and screenshots all wait for a page to be drawn.
const drawn, undrawn sight = true, false

// newBrowser has cookies and storage of its own. It is opened after what it visits, so that no live page outlives its server.
func newBrowser(t *testing.T, base string, sight sight) *browser {
	path := findChromium(t)
	chromium.start.Do(func() { startChromium(path) })
	check(t, chromium.err)
	profile := must(chromedp.CallBrowser(chromium.ctx, target.CreateBrowserContext, target.CreateBrowserContextParams{})).BrowserContextID
	tab := must(chromedp.CallBrowser(chromium.ctx, target.CreateTarget, target.CreateTargetParams{
		URL: "about:blank", BrowserContextID: profile, Hidden: new(sight == undrawn),
	}))
	ctx, stop := chromedp.NewContext(chromium.ctx, chromedp.WithTargetID(tab.TargetID))
	var listening sync.WaitGroup
	t.Cleanup(func() {
		stop()
		listening.Wait()
		must(chromedp.CallBrowser(chromium.ctx, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: profile}))
	})
	check(t, chromedp.Do(ctx))
	// chromedp has each page's styles parsed a second time, for an inspector that no test uses.
	must(chromedp.Call(ctx, css.Disable, cdp.Empty{}))
	// Every page then takes itself for the one in front.
	must(chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
	console := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range console {
			if err == nil && !provoked.MatchString(message.Text) && !strings.HasSuffix(message.URL, nowhere) && message.Type != "debug" {
				t.Errorf("the console says at %s: %s", message.URL, message.Text)
			}
		}
	})
	requests := chromedp.Events(ctx, network.RequestWillBeSent)
	listening.Go(func() {
		for sent, err := range requests {
			if err == nil && !ownAddress.MatchString(sent.Request.URL) {
				t.Errorf("%s asks for %s", sent.DocumentURL, sent.Request.URL)
			}
		}
	})
	b := &browser{t: t, ctx: ctx, base: base, looks: slices.Clone(looks)}
	b.show(looks[0])
	return b
}

func run[T any](b *browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	check(b.t, err)
	return result
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	run(b, chromedp.Steps(steps...))
}

func (b *browser) open(format string, args ...any) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.base + fmt.Sprintf(format, args...)))
}

// leave does steps that lead to another page, and waits for it.
func (b *browser) leave(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	_, err := chromedp.RunResponse(ctx, steps...)
	check(b.t, err)
}

func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Click(chromedp.CSS(selector))
}

func fill(selector, text string) chromedp.Action[chromedp.Void] {
	return chromedp.SetValue(chromedp.CSS(selector), text)
}

// await waits for an expression to be true, also across a reload.
func (b *browser) await(expression string) {
	b.t.Helper()
	eventually(b.t, expression, func() bool {
		holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("document.readyState === 'complete' && Boolean("+expression+")"))
		return holds
	})
}

func (b *browser) awaitText(selector, text string) {
	b.t.Helper()
	b.await(fmt.Sprintf("document.querySelector(%q).innerText.includes(%q)", selector, text))
}

// look is a way to see a page.
type look struct {
	name, scheme  string
	width, height int64
}

var looks = []look{{"light", "light", 1360, 900}, {"dark", "dark", 1360, 900}, {"phone", "dark", 390, 844}}

func (b *browser) show(l look) {
	b.t.Helper()
	b.prefer(l.scheme)
	b.do(chromedp.EmulateViewport(l.width, l.height))
	b.await(fmt.Sprintf("matchMedia('(width: %dpx) and (prefers-color-scheme: %s)').matches", l.width, l.scheme))
}

func (b *browser) prefer(scheme string) {
	must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"}},
	}))
}

func (b *browser) signIn(s *site, who contest.Identity) {
	b.t.Helper()
	b.open("/login/%s", s.Token(who, contest.Link))
	b.leave(click("main button"))
}
