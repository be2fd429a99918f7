package cli

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/queue"
)

type serveFlags struct {
	data, listen, publicURL, device string
	registerDir                     string
	noSandbox, noHouse              bool
}

// serveSettings are what the environment says about a competition.
type serveSettings struct {
	MaxWaiting      int      `env:"WARPCUP_MAX_WAITING" envDefault:"3"`
	MaxPerMinute    int      `env:"WARPCUP_MAX_PER_MINUTE" envDefault:"30"`
	Token           string   `env:"WARPCUP_DISCORD_TOKEN"`
	ServerID        string   `env:"WARPCUP_DISCORD_SERVER_ID"`
	ClientID        string   `env:"WARPCUP_DISCORD_CLIENT_ID"`
	ClientSecret    string   `env:"WARPCUP_DISCORD_CLIENT_SECRET"`
	APIURL          string   `env:"WARPCUP_DISCORD_API_URL" envDefault:"https://discord.com/api/v10"`
	AttachmentHosts []string `env:"WARPCUP_DISCORD_ATTACHMENT_HOSTS" envDefault:"cdn.discordapp.com,media.discordapp.net"`
}

// serveOptions are all that an organiser has chosen.
type serveOptions struct {
	serveFlags
	serveSettings
	entries settings
}

func loadServeOptions(flags serveFlags) (o serveOptions, err error) {
	o.serveFlags = flags
	if o.entries, err = loadSettings(); err != nil {
		return o, err
	}
	if err := parseEnvironment(&o.serveSettings); err != nil {
		return o, err
	}
	// No child process has any use for them.
	if err := errors.Join(os.Unsetenv("WARPCUP_DISCORD_TOKEN"), os.Unsetenv("WARPCUP_DISCORD_CLIENT_SECRET")); err != nil {
		return o, err
	}
	o.publicURL = strings.TrimRight(o.publicURL, "/")
	if o.registerDir != "" {
		if o.registerDir, err = filepath.Abs(o.registerDir); err != nil {
			return o, err
		}
	}
	return o, o.validate()
}

func (o serveOptions) validate() error {
	switch {
	case o.MaxWaiting < 1:
		return errors.New("WARPCUP_MAX_WAITING must be greater than zero")
	case o.MaxPerMinute < 1:
		return errors.New("WARPCUP_MAX_PER_MINUTE must be greater than zero")
	case o.entries.MaxSourceBytes > queue.MaxSourceBytes:
		return fmt.Errorf("WARPCUP_MAX_SOURCE_BYTES may be at most %d on a server, so that every entry fits the queue", queue.MaxSourceBytes)
	case o.publicURL != "" && !isWebAddress(o.publicURL):
		return fmt.Errorf("--public-url is %q; give the site's whole address, such as https://cup.example.org", o.publicURL)
	case (o.ClientID == "") != (o.ClientSecret == ""):
		return errors.New("signing in with Discord needs both WARPCUP_DISCORD_CLIENT_ID and WARPCUP_DISCORD_CLIENT_SECRET")
	case !isWebAddress(o.APIURL):
		return fmt.Errorf("WARPCUP_DISCORD_API_URL is %q; give a whole address, or leave it unset", o.APIURL)
	}
	return nil
}

func isWebAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Hostname() != "" && u.RawQuery == "" && u.Fragment == ""
}

func (o serveOptions) contestLimits() contest.Limits {
	return contest.Limits{SourceBytes: o.entries.MaxSourceBytes, Waiting: o.MaxWaiting, PerMinute: o.MaxPerMinute}
}
