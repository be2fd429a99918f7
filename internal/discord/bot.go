// Package discord is the bot. It turns slash commands and buttons into calls
// on a contest and lays the answers out within Discord's limits.
//
// Interactions arrive over the gateway, which needs no intent and no open port.
// Every message leaves through the type message, which silences all mentions,
// and a contestant's text enters one only through text.go.
// What a channel can read is asked for with the caller's public view.
package discord

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	disgo "github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/warpcup/warpcup/internal/contest"
)

const (
	permissions = disgo.PermissionViewChannel | disgo.PermissionSendMessages | disgo.PermissionEmbedLinks |
		disgo.PermissionAttachFiles | disgo.PermissionSendMessagesInThreads

	defaultPace    = 2 * time.Second
	connectTimeout = time.Minute
	// stopGrace is how long a request that was acknowledged may go on after the bot is told to stop.
	stopGrace = 5 * time.Second
)

// Config says how to reach Discord.
type Config struct {
	Token string
	// Server is the id of the competition's Discord server; "" keeps the one that was chosen, if any.
	Server string
	// APIURL is the root of the REST API, with its version.
	APIURL string
	// AttachmentOrigins are the only places that files are fetched from, each "scheme://host[:port]".
	AttachmentOrigins []string
	// SiteURL is where contestants reach the web site; "" if they cannot.
	SiteURL string
	// Version is warpcup's, for the User-Agent.
	Version string
	// Pace is the least time between two edits of a waiting submission, and the
	// first pause after a failed delivery; 0 is 2 s. The sweep of roles is timed by it too.
	Pace time.Duration
	Log  *slog.Logger
}

// Bot is a connected bot.
type Bot struct {
	cfg         Config
	contest     *contest.Contest
	rest        rest.Rest
	downloader  *downloader
	gateway     gateway.Gateway
	application snowflake.ID
	// owners own the application, or the team that does.
	owners []snowflake.ID

	// following ends the waits for verdicts, announcements and roles, and serving everything else.
	following, serving         context.Context
	stopFollowing, stopServing context.CancelFunc
	// mu orders the start of a task against the wait for all of them.
	mu    sync.Mutex
	tasks sync.WaitGroup
}

// Connect registers the commands, takes up the verdicts that the last run still
// owed, and returns once interactions arrive. ctx bounds only the connecting.
func Connect(ctx context.Context, cfg Config, c *contest.Contest) (*Bot, error) {
	cfg.Token = strings.TrimPrefix(strings.TrimSpace(cfg.Token), "Bot ")
	cfg.Pace = cmp.Or(cfg.Pace, defaultPace)
	if typed := cfg.Server; typed != "" {
		var err error
		if cfg.Server, err = contest.ParseDiscordID(typed); err != nil {
			return nil, errBadServer
		}
	}
	downloader, err := newDownloader(cfg.AttachmentOrigins)
	if err != nil {
		return nil, err
	}
	b := &Bot{cfg: cfg, contest: c, rest: newREST(cfg), downloader: downloader}
	b.serving, b.stopServing = context.WithCancel(context.WithoutCancel(ctx))
	b.following, b.stopFollowing = context.WithCancel(b.serving)

	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	if err := b.connect(ctx); err != nil {
		b.Close()
		if status(err) == http.StatusUnauthorized {
			err = errBadToken
		}
		return nil, fmt.Errorf("connecting to Discord: %w", err)
	}
	return b, nil
}

var errBadToken = errors.New("the token in WARPCUP_DISCORD_TOKEN was refused; in the Developer Portal open your application, " +
	"then Bot, press Reset Token and use what it shows (not the client secret or the public key)")

var errBadServer = errors.New("WARPCUP_DISCORD_SERVER_ID is not a server's id, which is a number of 17 to 19 digits; " +
	"turn on Developer Mode in Discord's settings, right-click the server's icon and choose Copy Server ID")

func (b *Bot) connect(ctx context.Context) error {
	if strings.ContainsFunc(b.cfg.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errBadToken
	}
	application, err := b.rest.GetCurrentApplication(within(ctx))
	if err != nil {
		return err
	}
	b.application = application.ID
	if application.Owner != nil {
		b.owners = append(b.owners, application.Owner.ID)
	}
	if application.Team != nil {
		b.owners = append(b.owners, application.Team.OwnerID)
	}
	if err := b.moveHome(ctx); err != nil {
		return err
	}
	if _, err := b.rest.SetGlobalCommands(b.application, declarations(), within(ctx)); err != nil {
		return fmt.Errorf("registering the commands: %w", err)
	}
	// Before any new submission, which would otherwise be followed twice.
	if err := b.resumeReplies(ctx); err != nil {
		return err
	}
	if err := b.openGateway(ctx); err != nil {
		return err
	}
	b.start(b.keepAnnouncing)
	b.start(b.keepRolesCurrent)
	return nil
}

// InviteURL adds the bot to a server, with the permissions that it uses.
func (b *Bot) InviteURL() string {
	return fmt.Sprintf("https://discord.com/oauth2/authorize?client_id=%s&scope=bot+applications.commands&permissions=%d",
		b.application, int64(permissions))
}

// Stop takes no more interactions and waits for those in hand. Verdicts that
// are still owed are delivered after the next Connect.
func (b *Bot) Stop() {
	b.mu.Lock()
	b.stopFollowing()
	b.mu.Unlock()
	defer time.AfterFunc(stopGrace, b.stopServing).Stop()
	b.tasks.Wait()
	b.stopServing()
}

// Close stops the bot and ends its session, so that Discord shows it as offline.
func (b *Bot) Close() {
	b.Stop()
	if b.gateway != nil {
		ctx, cancel := context.WithTimeout(context.Background(), stopGrace)
		defer cancel()
		b.gateway.Close(ctx)
	}
}
