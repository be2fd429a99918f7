package contest_test

import (
	"bytes"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/store"
)

func TestATokenIsHashedAndRevocableAndOfOneKind(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	secret := must(c.NewToken(t.Context(), first, contest.APIToken, "laptop"))
	if a := must(c.Authenticate(t.Context(), contest.APIToken, secret.Text+"\n")); a.Name != "first" {
		t.Errorf("the token is that of %v", a)
	}
	for _, file := range []string{c.Database(), c.Database() + "-wal"} {
		if !store.IsPostgres(file) && bytes.Contains(must(os.ReadFile(file)), []byte(secret.Text)) {
			t.Errorf("%s holds the secret", file)
		}
	}
	for _, kind := range []contest.TokenKind{contest.Session, contest.Link, contest.Relay, contest.Invitation} {
		wantError[contest.Unknown](t, errOf(c.CheckToken(t.Context(), kind, secret.Text)), "")
	}
	wantError[contest.Forbidden](t, c.RevokeToken(t.Context(), second, secret.User, secret.ID), "organiser")
	wantError[contest.Missing](t, c.RevokeToken(t.Context(), second, c.User(second).ID, secret.ID), "no such token")
	check(t, c.RevokeToken(t.Context(), first, secret.User, secret.ID))
	wantError[contest.Unknown](t, errOf(c.Authenticate(t.Context(), contest.APIToken, secret.Text)), "revoked")
}

func TestALinkWorksOnceAndNotForLong(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	link, late := c.Token(first, contest.Link), c.Token(first, contest.Link)
	var sessions atomic.Int32
	var browsers sync.WaitGroup
	for range 8 {
		browsers.Go(func() {
			if s, err := c.Redeem(t.Context(), link); err == nil && must(c.Authenticate(t.Context(), contest.Session, s.Text)).Name == "first" {
				sessions.Add(1)
			}
		})
	}
	if browsers.Wait(); sessions.Load() != 1 {
		t.Errorf("the link gave %d sessions", sessions.Load())
	}
	c.Clock.Advance(contest.LinkLife)
	wantError[contest.Unknown](t, errOf(c.Redeem(t.Context(), late)), "expired")
}

func TestANewOrganiserLinkEndsTheLast(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	old, link := must(c.OrganiserLink(t.Context())), must(c.OrganiserLink(t.Context()))
	wantError[contest.Unknown](t, errOf(c.Redeem(t.Context(), old.Text)), "")
	must(c.AuditLog(t.Context(), must(c.Redeem(t.Context(), link.Text)).User.Identity(), contest.Page{}))
}

func TestAnInvitationVerifiesAsManyAsItIsFor(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	invitation := must(c.Invite(t.Context(), organiser, "the club", 2)).Text
	if a := must(c.Authenticate(t.Context(), contest.Session, must(c.Join(t.Context(), invitation, " first  one ")).Text)); !a.Verified() ||
		a.Name != "first one" || a.Organiser {
		t.Errorf("the user is %+v", a)
	}
	for name, why := range map[string]string{
		"FIRST one": "taken", "ｆirst one": "taken", "Organiser": "taken", "": "letter", "#1": "letter", firstID: "letter", "<b>a": "letter",
		"a\u202eb": "cannot be shown",
	} {
		wantRefusal(t, errOf(c.Join(t.Context(), invitation, name)), why)
	}
	must(c.Join(t.Context(), invitation, "second"))
	wantError[contest.Unknown](t, errOf(c.Join(t.Context(), invitation, "third")), "used up")
}

func TestAUserHoldsOnlySoManyTokens(t *testing.T) {
	t.Parallel()
	c := contesttest.Start(t)
	oldest, session := c.Token(first, contest.APIToken), c.Token(first, contest.Session)
	for range contest.MaxTokens {
		c.Token(first, contest.APIToken)
	}
	wantError[contest.Unknown](t, errOf(c.Authenticate(t.Context(), contest.APIToken, oldest)), "")
	user := must(c.Authenticate(t.Context(), contest.Session, session))
	if held := must(c.Tokens(t.Context(), first, user.ID)); len(held) != contest.MaxTokens+1 {
		t.Errorf("the user holds %d", len(held))
	}
}
