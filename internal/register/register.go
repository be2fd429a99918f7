// Package register lets the users of a shared host verify themselves: a Unix
// socket that learns each caller's account from the kernel, its client, and a
// relay for a host that is not the server.
//
// A connection carries one JSON request and one JSON answer. Copies of the
// client outlive a server's version, so fields may be added but never changed.
package register

import (
	"context"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
)

// The files in the shared folder.
const (
	// ProgramName is that of the copy of warpcup that contestants run.
	ProgramName = "register"
	SocketName  = "register.sock"
	lockName    = ".register.lock"
)

const (
	maxRequestBytes = 1 << 10
	maxAnswerBytes  = 64 << 10
	// The host has directoryTime to name an account, its caller requestTime to send a request, and the registrar then registrarTime.
	directoryTime = 5 * time.Second
	requestTime   = 5 * time.Second
	registrarTime = 20 * time.Second
)

// Registrar binds an account to a Discord id, and returns what to tell the
// caller. The caller sees its error only if that is a refusal.
type Registrar func(ctx context.Context, account contest.UnixAccount, discordID string) (message string, err error)

// request has no room for an account.
type request struct {
	DiscordID string `json:"discord_id"`
}

type answer struct {
	Registered bool   `json:"registered"`
	Message    string `json:"message"`
}
