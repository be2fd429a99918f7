package register

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
)

// Relay passes a host's registrations on to the server, which knows the host's realm from the token.
type Relay struct {
	// Server is the site's address.
	Server string
	Token  string
}

// relayClient follows no redirect, which would turn a POST into a GET.
var relayClient = &http.Client{
	Timeout:       registrarTime,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

type registration struct {
	UID       uint32 `json:"uid"`
	Account   string `json:"account"`
	DiscordID string `json:"discord_id"`
}

// serverAnswer has the field of each route's answer, and that of an RFC 9457 problem.
type serverAnswer struct {
	Realm   string `json:"realm"`
	Message string `json:"message"`
	Detail  string `json:"detail"`
}

// Realm proves the token, and returns the realm that it speaks for.
func (r Relay) Realm(ctx context.Context) (string, error) {
	a, err := r.call(ctx, http.MethodGet, "/api/v1/relay", nil)
	return a.Realm, err
}

// Register is a Registrar.
func (r Relay) Register(ctx context.Context, account contest.UnixAccount, discordID string) (string, error) {
	body, err := json.Marshal(registration{account.UID, account.Name, discordID})
	if err != nil {
		return "", err
	}
	a, err := r.call(ctx, http.MethodPost, "/api/v1/registrations", body)
	return a.Message, err
}

func (r Relay) call(ctx context.Context, method, route string, body []byte) (a serverAnswer, _ error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(r.Server, "/")+route, bytes.NewReader(body))
	if err != nil {
		return a, err
	}
	request.Header.Set("Authorization", "Bearer "+r.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := relayClient.Do(request)
	if err != nil {
		return a, fmt.Errorf("reaching the server: %w; check --server, and that it is running", err)
	}
	defer response.Body.Close()
	// Whatever is not JSON leaves the fields empty.
	_ = json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&a)

	switch status, moved := response.StatusCode, response.Header.Get("Location"); {
	case status == http.StatusOK && cmp.Or(a.Realm, a.Message) != "":
		return a, nil
	case status == http.StatusUnprocessableEntity && a.Detail != "":
		return a, contest.Refusal(a.Detail)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return a, errors.New("the server does not take WARPCUP_TOKEN as a relay's token; make one with warpcup admin relay-token NAME")
	case moved != "":
		return a, fmt.Errorf("the server has moved to %.200s; give --server its new address", strings.TrimSuffix(moved, route))
	}
	return a, fmt.Errorf("%s answered %s: %.200s", request.URL.Redacted(), response.Status,
		cmp.Or(a.Detail, "check that --server is the address of the competition's site"))
}
