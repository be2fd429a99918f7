package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/wait"
)

const (
	answerTime = 10 * time.Second
	uploadTime = 30 * time.Second
	// firstPatience outlasts one dropped connection, and still tells a wrong address at once.
	firstPatience         = time.Second
	firstPause, lastPause = 100 * time.Millisecond, 2 * time.Second
	maxAnswerBytes        = 64 << 20
	// askFirstBytes is the size from which a file waits for the server's go-ahead, since a refusal in mid-upload can get lost.
	askFirstBytes = 64 << 10
)

// httpClient follows no redirect, which would take the token elsewhere, or turn a POST into a GET.
var httpClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// call is a request that is safe to send again.
type call struct {
	method, path string
	query        url.Values
	file         []byte
	key          string
	// lasts is how much longer than others it may take.
	lasts time.Duration
}

// lost is a failure that may pass: the network's, a proxy's, or that of a server which is stopping.
type lost struct{ error }

func (c *Client) do(ctx context.Context, r call) ([]byte, error) {
	patience, since := firstPatience, time.Now()
	if c.reached {
		patience = max(patience, c.Patience)
	}
	for pause := firstPause; ; pause = min(2*pause, lastPause) {
		body, err := c.try(ctx, r)
		if !is[lost](err) || ctx.Err() != nil {
			return body, err
		}
		if pause == firstPause && c.reached && c.Retrying != nil {
			c.Retrying(err)
			since = time.Now()
		}
		if time.Since(since)+pause > patience {
			return nil, c.errUnreachable(err)
		}
		if !wait.For(ctx, pause) {
			return nil, ctx.Err()
		}
	}
}

func (c *Client) try(ctx context.Context, r call) ([]byte, error) {
	limit := answerTime + r.lasts
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer in %s", limit))
	defer cancel()
	request, err := c.request(ctx, r)
	if err != nil {
		return nil, err
	}
	response, err := httpClient.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, lost{failed.Err}
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.Header.Get(apiHeader) == "" {
		return nil, c.errNotOurs(response)
	}
	c.reached = true
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return nil, lost{err}
	} else if response.StatusCode < http.StatusMultipleChoices {
		return body, nil
	}
	p := &Problem{}
	if json.Unmarshal(body, p) != nil || p.Detail == "" {
		return nil, c.errForeign(response.Status)
	} else if p.Status == http.StatusServiceUnavailable && p.RetryAfter > 0 {
		return nil, lost{p}
	}
	return nil, p
}

func (c *Client) request(ctx context.Context, r call) (*http.Request, error) {
	query := maps.Clone(r.query)
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	request, err := http.NewRequestWithContext(ctx, cmp.Or(r.method, http.MethodGet), c.Server+prefix+r.path, bytes.NewReader(r.file))
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = query.Encode()
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if r.key != "" {
		request.Header.Set("Idempotency-Key", r.key)
		request.Header.Set("Content-Type", fileType)
	}
	if len(r.file) >= askFirstBytes {
		request.Header.Set("Expect", "100-continue")
	}
	return request, nil
}

func (c *Client) errNotOurs(response *http.Response) error {
	if moved, err := response.Location(); err == nil {
		if server, _, whole := strings.Cut(moved.String(), prefix); whole {
			return fmt.Errorf("the server has moved to %.200s; give --server that address, if you trust it", server)
		}
	}
	switch response.StatusCode {
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return lost{fmt.Errorf("a proxy answers %.100s", response.Status)}
	case http.StatusRequestEntityTooLarge:
		return errors.New("a proxy before the server refuses a file of this size; tell an organiser")
	}
	return c.errForeign(response.Status)
}

func (c *Client) errForeign(how string) error {
	return fmt.Errorf("%s answers %.100s, and not as warpcup does; give --server the address of the competition's front page", c.Server, how)
}

func (c *Client) errUnreachable(cause error) error {
	if c.reached {
		return fmt.Errorf("%s has stopped answering: %w", c.Server, cause)
	}
	return fmt.Errorf("cannot reach %s: %w; check --server, and that the server is running", c.Server, cause)
}
