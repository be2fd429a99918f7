package contest

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
)

// Act is one line of the audit log, which is never changed. All but its time may hold people's text.
type Act struct {
	At      time.Time
	By      string
	Action  string
	Subject string
	Reason  string
}

// GivenReason is "" for an act that came with none.
func (a Act) GivenReason() string {
	if a.Reason == noReason {
		return ""
	}
	return a.Reason
}

// AuditLog is a page of the acts, newest first.
type AuditLog struct {
	Page Page
	Rows []Act
}

// AuditLog returns, to an organiser, what organisers have done and how users came to be verified.
func (c *Contest) AuditLog(ctx context.Context, caller Identity, page Page) (AuditLog, error) {
	if _, err := c.organising(ctx, caller); err != nil {
		return AuditLog{}, err
	}
	total, err := c.store.CountActs(ctx)
	if err != nil {
		return AuditLog{}, fmt.Errorf("reading the audit log: %w", err)
	}
	log := AuditLog{Page: page.within(total)}
	log.Rows, err = c.store.Acts(ctx, log.Page.start(), log.Page.Size)
	return log, err
}

func (c *Contest) actBy(by, action, subject, reason string) Act {
	return Act{At: c.cfg.Now(), By: by, Action: action, Subject: subject, Reason: orNone(reason)}
}

// noReason stands for the reason of an act that needs none.
const noReason = "-"

func orNone(reason string) string { return cmp.Or(strings.TrimSpace(reason), noReason) }

// organise does an organiser's act and logs it, in one transaction. The work returns the act's subject.
func (c *Contest) organise(ctx context.Context, caller Identity, action, reason string, work func(*view, Tx) (string, error)) error {
	v, err := c.organising(ctx, caller)
	if err != nil {
		return err
	}
	if reason, err = reasonFor(reason); err != nil {
		return err
	}
	by := caller.Name
	switch {
	case v.account.ID != 0:
		by = v.account.String()
	case caller.Subject != "":
		by = fmt.Sprintf("%s (%s %s)", caller.Name, caller.Provider, caller.Subject)
	}
	return c.change(ctx, func(tx Tx) error {
		subject, err := work(v, tx)
		if err != nil {
			return err
		}
		return tx.Audit(ctx, c.actBy(by, action, subject, reason))
	})
}
