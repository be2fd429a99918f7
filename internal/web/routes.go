package web

import (
	"github.com/warpcup/warpcup/internal/contest"
)

// access turns away early those whom the contest would refuse.
type access int

const (
	// direct is reached with the database lost too, so neither the session nor a form is read for it.
	direct access = iota
	// public is open to all, and part of a static copy.
	public
	// watchers is a stream, open to whoever may see its page.
	watchers
	anyone
	users
	organisers
)

// handler answers a visit, or else returns an error and has written nothing.
type handler func(*visit) error

type route struct {
	pattern string
	access  access
	handle  handler
}

// livePrefix before a page's path gives the stream of its live part.
const livePrefix = "/live"

func routes() []route {
	return []route{
		{"GET /{$}", public, show(homePage)},
		{"GET /challenges/{name}", public, show(challengePage)},
		{"GET /challenges/{name}/starter.cu", public, downloadStarter},
		{"GET /standings", public, show(overallPage)},
		{"GET /rounds", public, show(roundsPage)},
		{"GET /rounds/{name}", public, show(roundPage)},
		{"GET /rounds/{name}/winners.csv", public, downloadWinners},
		{"GET /users/{id}", public, show(profilePage)},
		{"GET /submissions/{id}", public, show(reportPage)},
		{"GET /submissions/{id}/source.txt", public, downloadSource},
		{"GET /submissions/{id}/ptx.txt", public, downloadPTX},
		{"GET /static/{file}", direct, serveAsset},

		{"GET /live/{$}", watchers, stream(following(homePage))},
		{"GET /live/challenges/{name}", watchers, stream(following(challengePage))},
		{"GET /live/standings", watchers, stream(following(overallPage))},
		{"GET /live/rounds/{name}", watchers, stream(following(roundPage))},
		{"GET /live/status", watchers, stream(polling(statusPage))},
		{"GET /live/submissions/{id}", watchers, stream(followProgress)},
		{"GET /live/organiser/rounds/{name}", watchers, stream(following(reviewPage))},

		{"GET /status", anyone, show(statusPage)},
		{"GET /login", anyone, show(loginPage)},
		{"GET /login/{token}", anyone, show(linkPage)},
		{"POST /login/{token}", anyone, redeemLink},
		{"GET /join/{token}", anyone, show(joinPage)},
		{"POST /join/{token}", anyone, form(join, joinPage)},
		{"GET /auth/discord", anyone, leaveForDiscord},
		{"GET " + oauthCallback, anyone, form(returnFromDiscord, loginPage)},
		{"POST /logout", anyone, signOut},

		{"GET /submit", users, show(submitPage)},
		// Whatever stands in the way, the form comes back with its source.
		{"POST /submit", direct, form(submit, submitPage)},
		{"GET /submissions", users, show(historyPage)},
		{"GET /account", users, show(accountPage)},
		{"POST /account/privacy", users, savePrivacy},
		{"POST /account/link", users, makeDeviceLink},
		{"POST /account/tokens", users, form(makeAPIToken, accountPage)},
		{"POST /users/{id}/tokens/{token}/revoke", users, revokeToken},

		{"GET /organiser", organisers, show(deskPage)},
		{"POST /organiser/intake", organisers, form(actOnIntake, deskPage)},
		{"POST /organiser/rejudge", organisers, form(rejudgeChallenge, deskPage)},
		{"GET /organiser/invitations", organisers, show(invitationsPage)},
		{"POST /organiser/invitations", organisers, form(invite, invitationsPage)},
		{"GET /organiser/rounds/new", organisers, show(roundFormPage)},
		{"POST /organiser/rounds/new", organisers, form(saveRound, roundFormPage)},
		{"GET /organiser/rounds/{name}", organisers, show(reviewPage)},
		{"POST /organiser/rounds/{name}", organisers, form(actOnRound, reviewPage)},
		{"GET /organiser/rounds/{name}/edit", organisers, show(roundFormPage)},
		{"POST /organiser/rounds/{name}/edit", organisers, form(saveRound, roundFormPage)},
		{"GET /organiser/rounds/{name}/finalists/{id}", organisers, show(finalistPage)},
		{"GET /organiser/users", organisers, show(usersPage)},
		{"GET /organiser/users/{id}", organisers, show(userPage)},
		{"POST /organiser/users/{id}", organisers, form(actOnUser, userPage)},
		{"POST /submissions/{id}", organisers, form(actOnSubmission, reportPage)},
		{"GET /organiser/audit", organisers, show(auditPage)},

		{"GET /healthz", direct, health},
		{"GET /healthz/judging", direct, judgingHealth},
		{"/", anyone, func(*visit) error { return errNoPage }},
	}
}

const errNoPage = contest.Missing("there is no page at this address")
