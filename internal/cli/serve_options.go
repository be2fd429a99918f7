package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/queue"
)

type serveFlags struct {
	data, listen, publicURL, device string
	registerDir, postgres, nats     string
	noSandbox, noHouse              bool
}

// serveSettings are what the environment says about a competition.
type serveSettings struct {
	MaxWaiting      int           `env:"WARPCUP_MAX_WAITING" envDefault:"3"`
	MaxPerMinute    int           `env:"WARPCUP_MAX_PER_MINUTE" envDefault:"30"`
	ServerID        string        `env:"WARPCUP_DISCORD_SERVER_ID"`
	ClientID        string        `env:"WARPCUP_DISCORD_CLIENT_ID"`
	APIURL          string        `env:"WARPCUP_DISCORD_API_URL" envDefault:"https://discord.com/api/v10"`
	AttachmentHosts []string      `env:"WARPCUP_DISCORD_ATTACHMENT_HOSTS" envDefault:"cdn.discordapp.com,media.discordapp.net"`
	LeaseTime       time.Duration `env:"WARPCUP_LEASE_TIME"`
	// ProofTolerance is in per cent.
	ProofTolerance float64 `env:"WARPCUP_PROOF_TOLERANCE"`
}

// serveOptions are all that an organiser has chosen.
type serveOptions struct {
	serveFlags
	serveSettings
	drainSettings
	entries settings
	cluster queue.Cluster
	// Token and ClientSecret are Discord's.
	Token, ClientSecret string
}

func (o serveOptions) sharesDatabase() bool { return o.postgres != "" }

func loadServeOptions(flags serveFlags) (o serveOptions, err error) {
	o.serveFlags = flags
	if o.entries, err = loadSettings(); err != nil {
		return o, err
	}
	o.LeaseTime, o.ProofTolerance = queue.DefaultLeaseTime, 100*contest.DefaultProofTolerance
	if err := cmp.Or(parseEnvironment(&o.serveSettings), parseEnvironment(&o.drainSettings)); err != nil {
		return o, err
	}
	o.Token, o.ClientSecret = takeSecret("WARPCUP_DISCORD_TOKEN"), takeSecret("WARPCUP_DISCORD_CLIENT_SECRET")
	if o.postgres, err = postgresAddress(o.postgres, o.data); err != nil {
		return o, err
	}
	if o.cluster, err = natsCluster(o.nats); err != nil {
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
		return fmt.Errorf("WARPCUP_MAX_SOURCE_BYTES may be at most %d on a server", queue.MaxSourceBytes)
	case o.LeaseTime < time.Second:
		return errors.New("WARPCUP_LEASE_TIME must be at least 1s")
	case !(o.ProofTolerance > 0):
		return errors.New("WARPCUP_PROOF_TOLERANCE must be a number of per cent, greater than zero")
	case o.cluster.URL != "" && !o.sharesDatabase():
		return errors.New("--nats is for several servers, which also need --database " + databaseForm + "; one server has a queue of its own")
	case o.publicURL != "" && !isWebAddress(o.publicURL):
		return fmt.Errorf("--public-url is %q; give the site's whole address, such as https://cup.example.org", o.publicURL)
	case (o.ClientID == "") != (o.ClientSecret == ""):
		return errors.New("signing in with Discord needs both WARPCUP_DISCORD_CLIENT_ID and WARPCUP_DISCORD_CLIENT_SECRET")
	case !isWebAddress(o.APIURL):
		return fmt.Errorf("WARPCUP_DISCORD_API_URL is %q; give a whole address, or leave it unset", o.APIURL)
	}
	return nil
}

func (o serveOptions) contestLimits() contest.Limits {
	return contest.Limits{SourceBytes: o.entries.MaxSourceBytes, Waiting: o.MaxWaiting, PerMinute: o.MaxPerMinute}
}
