package discord

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
)

const maxRedirects = 5

var errForeignHost = errors.New("the host is not in WARPCUP_DISCORD_ATTACHMENT_HOSTS")

// downloader fetches attachments from the allowed origins and from nowhere else.
type downloader struct {
	origins []string
	client  *http.Client
}

func newDownloader(origins []string) (*downloader, error) {
	d := &downloader{}
	for _, text := range origins {
		text = strings.TrimSpace(text)
		if !strings.Contains(text, "://") {
			text = "https://" + text
		}
		u, err := url.Parse(text)
		if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
			return nil, fmt.Errorf("WARPCUP_DISCORD_ATTACHMENT_HOSTS holds %q; list hosts such as cdn.discordapp.com, between commas", text)
		}
		d.origins = append(d.origins, origin(u))
	}
	d.client = &http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if len(earlier) > maxRedirects {
			return errors.New("too many redirects")
		}
		return d.allow(next.URL)
	}}
	return d, nil
}

func origin(u *url.URL) string { return strings.ToLower(u.Scheme + "://" + u.Host) }

func (d *downloader) allow(u *url.URL) error {
	if !slices.Contains(d.origins, origin(u)) {
		return fmt.Errorf("%s: %w", origin(u), errForeignHost)
	}
	return nil
}

// fetch returns the first limit bytes of a file. Its errors leave the signed URL out.
func (d *downloader) fetch(ctx context.Context, address string, limit int64) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, withoutURL(err)
	}
	if err := d.allow(request.URL); err != nil {
		return nil, err
	}
	response, err := d.client.Do(request)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the answer was %s", response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, limit))
}

func downloadRefusal(err error) contest.Refusal {
	if errors.Is(err, errForeignHost) {
		return "Discord keeps the file on a host that this server does not fetch from; " +
			"ask an organiser to look at WARPCUP_DISCORD_ATTACHMENT_HOSTS"
	}
	return "the file could not be fetched from Discord; attach it and send the command again"
}
