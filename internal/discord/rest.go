package discord

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/rest"
	"github.com/gorilla/websocket"
)

// The codes in Discord's error bodies that change what the bot does next.
const (
	codeUnknownMember       rest.JSONErrorCode = 10007
	codeUnknownUser         rest.JSONErrorCode = 10013
	codeUnknownWebhook      rest.JSONErrorCode = 10015
	codeAlreadyAcknowledged rest.JSONErrorCode = 40060
	codeBadWebhookToken     rest.JSONErrorCode = 50027
	codeBadBody             rest.JSONErrorCode = 50035
)

func newREST(cfg Config) rest.Rest {
	return rest.New(discreetClient{rest.NewClient(cfg.Token,
		rest.WithURL(strings.TrimSuffix(cfg.APIURL, "/")),
		rest.WithUserAgent(fmt.Sprintf("DiscordBot (https://github.com/warpcup/warpcup, %s)", cfg.Version)),
		rest.WithHTTPClient(&http.Client{Transport: newPacedTransport()}),
		// disgo's limiter retries a global 429 without waiting, and its log holds interaction tokens.
		rest.WithRateLimiter(rest.NewNoopRateLimiter()),
		rest.WithLogger(slog.New(slog.DiscardHandler)),
	)})
}

// within ends a request with ctx. rest.WithCtx does not reach the HTTP request.
func within(ctx context.Context) rest.RequestOpt {
	return func(config *rest.RequestConfig) { config.Request = config.Request.WithContext(ctx) }
}

// discreetClient names the route in its errors and never the URL, which holds a token.
type discreetClient struct{ rest.Client }

func (c discreetClient) Do(endpoint *rest.CompiledEndpoint, request, response any, opts ...rest.RequestOpt) error {
	if err := c.Client.Do(endpoint, request, response, opts...); err != nil {
		return fmt.Errorf("%s %s: %w", endpoint.Endpoint.Method, endpoint.Endpoint.Route, withoutURL(err))
	}
	return nil
}

func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

// status returns the HTTP status with which Discord refused a request, or 0.
func status(err error) int {
	if errors.Is(err, errBadToken) {
		return http.StatusUnauthorized
	}
	if refusal, ok := errors.AsType[rest.Error](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}

func hasCode(err error, codes ...rest.JSONErrorCode) bool {
	refusal, ok := errors.AsType[rest.Error](err)
	return ok && slices.Contains(codes, refusal.Code)
}

// Unreachable reports whether Connect failed since Discord is down or out of reach, and not for a setting.
func Unreachable(err error) bool {
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, websocket.ErrBadHandshake) || status(err) >= http.StatusInternalServerError
}
