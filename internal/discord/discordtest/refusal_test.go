package discordtest

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

var silent = object{"parse": []string{}}

const post = "/channels/" + channelID + "/messages"

// call plays the bot, and returns the status and Discord's error code.
func call(t *testing.T, s *Server, method, path string, body any) (status, code int) {
	t.Helper()
	data, err := json.Marshal(body)
	if err != nil {
		t.Fatal(err)
	}
	request, err := http.NewRequestWithContext(t.Context(), method, s.APIURL()+path, bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	request.Header = http.Header{
		"Authorization": {"Bot " + Token}, "User-Agent": {"DiscordBot (test, 1)"}, "Content-Type": {"application/json"},
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var answer struct{ Code int }
	_ = json.NewDecoder(response.Body).Decode(&answer)
	return response.StatusCode, answer.Code
}

// wantAnswer checks the error code, 0 for none, and that the only violation says violation, "" for none.
func wantAnswer(t *testing.T, s *Server, method, path string, body any, wantCode int, violation string) {
	t.Helper()
	status, code := call(t, s, method, path, body)
	got := strings.Join(s.TakeViolations(), "\n")
	refused := status >= http.StatusBadRequest
	if code != wantCode || refused != (wantCode != 0 || violation != "") || (got == "") != (violation == "") {
		t.Errorf("got status %d, code %d and %q; want code %d and %q", status, code, got, wantCode, violation)
	}
	// The OpenAPI file, where there is one, is asked first and has words of its own.
	if !strings.Contains(got, violation) && !strings.Contains(got, "OpenAPI") {
		t.Errorf("the violation is %q, want %q", got, violation)
	}
}

func TestBadMessagesAreRefused(t *testing.T) {
	button := func(id string) object { return object{"type": 2, "style": 2, "label": "Go", "custom_id": id} }
	row := func(buttons ...object) []object { return []object{{"type": 1, "components": buttons}} }
	long := object{"description": strings.Repeat("x", 3001)}
	for violation, body := range map[string]object{
		"":                    {"content": strings.Repeat("😀", 1000), "components": row(button("a"))},
		"the content is 2002": {"content": strings.Repeat("😀", 1001)},
		"is empty":            {},
		"a title is 257":      {"embeds": []object{{"title": strings.Repeat("x", 257)}}},
		"in all embeds":       {"embeds": []object{long, long}},
		"a field's value":     {"embeds": []object{{"fields": []object{{"name": "a", "value": ""}}}}},
		"two buttons":         {"components": row(button("a"), button("a"))},
		"a custom_id is 101":  {"components": row(button(strings.Repeat("x", 101)))},
		"buttons in a row":    {"components": row(button("a"), button("b"), button("c"), button("d"), button("e"), button("f"))},
		"the nonce":           {"content": "a", "nonce": strings.Repeat("1", 26)},
		"cannot be ephemeral": {"content": "a", "flags": ephemeralFlag},
	} {
		body["allowed_mentions"] = silent
		code := 50035
		if violation == "" {
			code = 0
		}
		wantAnswer(t, New(t), http.MethodPost, post, body, code, violation)
	}
	for _, mentions := range []object{nil, {"parse": []string{"users"}}, {"users": []string{"1"}}} {
		wantAnswer(t, New(t), http.MethodPost, post, object{"content": "a", "allowed_mentions": mentions}, 50035, "allowed_mentions")
	}
}

func TestBadCommandsAreRefused(t *testing.T) {
	option := func(name string, required bool) object {
		return object{"type": stringOption, "name": name, "description": "d", "required": required}
	}
	for violation, c := range map[string]object{
		"not a valid name":    {"name": "Submit", "description": "d"},
		"the description":     {"name": "submit", "description": ""},
		"two options":         {"name": "submit", "description": "d", "options": []object{option("a", false), option("a", false)}},
		"follows an optional": {"name": "submit", "description": "d", "options": []object{option("a", false), option("b", true)}},
	} {
		wantAnswer(t, New(t), http.MethodPut, "/applications/"+ApplicationID+"/commands", []object{c}, 50035, violation)
	}
}

func TestAnInteractionHasItsDeadlines(t *testing.T) {
	s := New(t)
	deferral, edit := object{"type": deferredResponse}, object{"content": "a", "allowed_mentions": silent}
	start := func(kind int) (callback, original string) {
		i := s.interact(UserNamed("first"), kind, nil, Message{})
		return "/interactions/" + i.ID + "/" + i.Token + "/callback", "/webhooks/" + ApplicationID + "/" + i.Token + "/messages/@original"
	}

	callback, original := start(commandInteraction)
	wantAnswer(t, s, http.MethodPatch, original, edit, 10015, "no reply to edit")
	wantAnswer(t, s, http.MethodPost, callback, object{"type": updateResponse, "data": edit}, 50035, "does not answer")
	wantAnswer(t, s, http.MethodPost, callback, object{"type": deferredResponse, "data": object{"flags": 4}}, 50035, "no flag but")
	wantAnswer(t, s, http.MethodPost, callback, deferral, 0, "")
	wantAnswer(t, s, http.MethodPost, callback, deferral, 40060, "acknowledged twice")
	wantAnswer(t, s, http.MethodPatch, original, edit, 0, "")
	wantAnswer(t, s, http.MethodPatch, original, object{"content": "b"}, 50035, "allowed_mentions")
	s.Advance(tokenLifetime)
	wantAnswer(t, s, http.MethodPatch, original, edit, 50027, "")
	wantAnswer(t, s, http.MethodPatch, original, edit, 50027, "used again")

	callback, _ = start(commandInteraction)
	s.Advance(acknowledgeWithin)
	wantAnswer(t, s, http.MethodPost, callback, deferral, 10062, "due within 3 s")

	callback, _ = start(autocompleteInteraction)
	choices := slices.Repeat([]Choice{{"a", "a"}}, 26)
	wantAnswer(t, s, http.MethodPost, callback, object{"type": autocompleteResponse, "data": object{"choices": choices}}, 50035, "26 choices")
}

func TestIgnoringARateLimitIsAViolation(t *testing.T) {
	for violation, fault := range map[string]Fault{"a 429 asked for": RateLimited(time.Hour), "global": GloballyRateLimited(time.Hour)} {
		s := New(t)
		s.Inject(PostMessage, fault)
		body := object{"content": "a", "allowed_mentions": silent}
		if status, _ := call(t, s, http.MethodPost, post, body); status != http.StatusTooManyRequests {
			t.Errorf("the status is %d", status)
		}
		wantAnswer(t, s, http.MethodPost, post, body, 0, violation)
	}
}

func TestTheOpenAPIFileIsConsulted(t *testing.T) {
	s := New(t)
	if s.spec == nil {
		t.Skip("WARPCUP_DISCORD_SPEC names no OpenAPI file")
	}
	body := object{"embeds": []object{{"title": "a", "color": "green"}}, "allowed_mentions": silent}
	wantAnswer(t, s, http.MethodPost, post, body, 50035, "OpenAPI")
}

func TestTheGatewayRefusesBadLogins(t *testing.T) {
	for want, l := range map[int]login{CloseAuthenticationFailed: {Token: "wrong"}, closeDisallowedIntents: {Token: Token, Intents: 1 << 15}} {
		s := New(t)
		conn, response, err := websocket.DefaultDialer.Dial(s.gatewayURL()+"?v=10&encoding=json", nil)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		for err = conn.WriteJSON(frame{Op: opIdentify, Data: l}); err == nil; {
			_, _, err = conn.ReadMessage()
		}
		conn.Close()
		if blamed := len(s.TakeViolations()) > 0; !websocket.IsCloseError(err, want) || blamed != (want == closeDisallowedIntents) {
			t.Errorf("got %v, want the close code %d", err, want)
		}
	}
}
