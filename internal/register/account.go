package register

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
)

// nobody is the uid that the kernel gives for every caller from outside a server's user namespace.
const nobody = 65534

// accountOf refuses a uid that is not one person's: nobody, which may be
// everyone, and those that a user is lent for containers, by the thousand.
func accountOf(ctx context.Context, realm string, uid uint32) (contest.UnixAccount, error) {
	account := contest.UnixAccount{Realm: realm, UID: uid, Name: nameOf(ctx, uid)}
	if uid == nobody {
		return account, contest.Refusal(fmt.Sprintf("the competition sees you as nobody (uid %d); run register from your own login, "+
			"and if you did, tell an organiser to serve it from outside any container", uid))
	}
	if table, _ := os.ReadFile("/etc/subuid"); account.Name == "" && isLent(uid, string(table)) {
		return account, contest.Refusal(fmt.Sprintf("/etc/subuid lends the uid %d to containers; run register from your own login", uid))
	}
	return account, nil
}

// nameOf returns "" for a uid that the host does not name. With no cgo, only getent knows the accounts of a directory such as LDAP.
func nameOf(ctx context.Context, uid uint32) string {
	if known, err := user.LookupId(fmt.Sprint(uid)); err == nil {
		return known.Username
	}
	ctx, cancel := context.WithTimeout(ctx, directoryTime)
	defer cancel()
	entry, _ := exec.CommandContext(ctx, "getent", "passwd", fmt.Sprint(uid)).Output()
	name, _, _ := strings.Cut(string(entry), ":")
	return name
}

// isLent reports whether a line of the table, OWNER:FIRST:COUNT, covers the uid.
func isLent(uid uint32, table string) bool {
	for line := range strings.Lines(table) {
		var first, count uint64
		owner, span, _ := strings.Cut(line, ":")
		_, err := fmt.Sscanf(span, "%d:%d", &first, &count)
		if err == nil && !strings.HasPrefix(owner, "#") && first <= uint64(uid) && uint64(uid)-first < count {
			return true
		}
	}
	return false
}
