package register

import (
	"fmt"
	"os"
	"os/user"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
)

// accountOf names the uid where /etc/passwd does. It refuses the uids that a
// user is lent for containers, which would be thousands of accounts for one person.
func accountOf(realm string, uid uint32) (contest.UnixAccount, error) {
	account := contest.UnixAccount{Realm: realm, UID: uid}
	if known, err := user.LookupId(fmt.Sprint(uid)); err == nil {
		account.Name = known.Username
	} else if table, _ := os.ReadFile("/etc/subuid"); isLent(uid, string(table)) {
		return account, contest.Refusal(fmt.Sprintf("/etc/subuid lends the uid %d to containers; run register from your own login", uid))
	}
	return account, nil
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
