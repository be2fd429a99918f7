package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/contest"
)

// account is a row of the view "accounts".
type account struct {
	ID             contest.UserID   `db:"id"`
	Name           string           `db:"name"`
	FoldedName     string           `db:"folded_name"`
	CreatedAt      int64            `db:"created_at"`
	House          string           `db:"house"`
	DiscordID      string           `db:"discord_id"`
	Organiser      bool             `db:"organiser"`
	PrivateSources bool             `db:"private_sources"`
	UnixRealm      sql.Null[string] `db:"unix_realm"`
	UnixUID        sql.Null[int64]  `db:"unix_uid"`
	UnixName       sql.Null[string] `db:"unix_name"`
	ByRole         bool             `db:"by_role"`
	ByOrganiser    bool             `db:"by_organiser"`
	Revoked        bool             `db:"revoked"`
	Banned         bool             `db:"banned"`
	Verified       bool             `db:"verified"`
}

func (r account) value() contest.Account {
	a := contest.Account{
		ID: r.ID, Name: r.Name, Created: moment(r.CreatedAt), DiscordID: r.DiscordID, Organiser: r.Organiser, Banned: r.Banned,
		PrivateSources: r.PrivateSources, ByRole: r.ByRole, ByOrganiser: r.ByOrganiser, Revoked: r.Revoked,
	}
	if r.UnixRealm.Valid {
		a.Unix = &contest.UnixAccount{Realm: r.UnixRealm.V, UID: uint32(r.UnixUID.V), Name: r.UnixName.V}
	}
	return a
}

func (r reads) Account(ctx context.Context, who contest.Identity) (contest.Account, error) {
	row, err := get[account](ctx, r.db, "account", who.Provider, who.Subject)
	return row.value(), err
}

func (r reads) AccountOfUnix(ctx context.Context, u contest.UnixAccount) (contest.Account, error) {
	row, err := get[account](ctx, r.db, "accountOfUnix", u.Realm, u.UID)
	return row.value(), err
}

func (r reads) AccountsNamed(ctx context.Context, name string) ([]contest.Account, error) {
	return listOf[account](ctx, r.db, "accountsNamed", strings.ToLower(name))
}

// holding returns the LIKE pattern for the folded names that hold text.
func holding(text string) string {
	return "%" + strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace(strings.ToLower(text)) + "%"
}

func (r reads) Accounts(ctx context.Context, text string, offset, limit int) ([]contest.Account, error) {
	return listOf[account](ctx, r.db, "accounts", holding(text), text, offset, limit)
}

func (r reads) CountAccounts(ctx context.Context, text string) (int, error) {
	return get[int](ctx, r.db, "countAccounts", holding(text), text)
}

func (r reads) RoleHolders(ctx context.Context) ([]contest.Account, error) {
	return listOf[account](ctx, r.db, "roleHolders")
}

func (r reads) Marked(ctx context.Context) (verified, banned []contest.UserID, err error) {
	verified, err1 := list[contest.UserID](ctx, r.db, "verified")
	banned, err2 := list[contest.UserID](ctx, r.db, "banned")
	return verified, banned, errors.Join(err1, err2)
}

func (r reads) Names(ctx context.Context, users ...contest.UserID) (map[contest.UserID]string, error) {
	rows, err := listIn[struct {
		ID   contest.UserID
		Name string
	}](ctx, r.db, "names", users)
	names := make(map[contest.UserID]string, len(rows))
	for _, row := range rows {
		names[row.ID] = row.Name
	}
	return names, err
}

func (r reads) Subjects(ctx context.Context, p contest.Provider) ([]string, error) {
	return list[string](ctx, r.db, "subjects", p)
}

// Claim always writes the user's row of a shared database, so that the transaction holds it.
func (t tx) Claim(ctx context.Context, who contest.Identity, now time.Time) (contest.Account, error) {
	a, err := t.Account(ctx, who)
	if errors.Is(err, contest.ErrNotFound) && t.db.shared {
		// Another transaction may be making the same user.
		if err = exec(ctx, t.db, "lockIdentity", who.Provider, who.Subject); err == nil {
			a, err = t.Account(ctx, who)
		}
	}
	if err == nil && !t.db.shared && cmp.Or(who.Name, a.Name) == a.Name {
		return a, nil
	} else if err == nil {
		a.Name = cmp.Or(who.Name, a.Name)
		return a, exec(ctx, t.db, "renameUser", a.ID, a.Name, strings.ToLower(a.Name))
	}
	if !errors.Is(err, contest.ErrNotFound) || who.Provider == contest.Own {
		return a, err
	}
	name, house := cmp.Or(who.Name, who.Subject), ""
	if who.Provider == contest.House {
		house = who.Subject
	}
	user, err := get[contest.UserID](ctx, t.db, "addUser", name, strings.ToLower(name), house, now.UnixMicro())
	if err != nil {
		return a, err
	}
	for _, identity := range []contest.Identity{who, user.Identity()} {
		if err := exec(ctx, t.db, "addIdentity", identity.Provider, identity.Subject, user); err != nil {
			return a, err
		}
	}
	return t.Account(ctx, who)
}

func (t tx) SaveAccount(ctx context.Context, a contest.Account) error {
	var realm, name *string
	var uid *uint32
	if u := a.Unix; u != nil {
		realm, uid, name = &u.Realm, &u.UID, &u.Name
	}
	return exec(ctx, t.db, "saveAccount",
		a.ID, a.Organiser, a.PrivateSources, realm, uid, name, a.ByRole, a.ByOrganiser, a.Revoked, a.Banned, a.Verified())
}

func (t tx) usage(ctx context.Context, user contest.UserID, since time.Time) (contest.Usage, error) {
	row, err := get[struct {
		Waiting  int   `db:"waiting"`
		Recent   int   `db:"recent"`
		OldestAt int64 `db:"oldest_at"`
	}](ctx, t.db, "usage", user, since.UnixMicro())
	return contest.Usage{Waiting: row.Waiting, Recent: row.Recent, Oldest: moment(row.OldestAt)}, err
}
