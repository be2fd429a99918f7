package contest

import (
	"strconv"
	"strings"
	"time"
)

// UserID is the competition's own number for a user.
type UserID int64

// Provider is a front end that vouches for its users.
type Provider string

// The providers.
const (
	// Discord knows its users by their Discord ids.
	Discord Provider = "discord"
	// Own knows every user by their UserID. Tokens stand for such identities.
	Own Provider = "warpcup"
	// Local knows by name the users who came by an invitation or an organiser's command.
	Local Provider = "local"
	// House has a user for each house kernel.
	House Provider = "house"
)

// Identity is a caller as one provider knows them. The zero value is an anonymous reader.
type Identity struct {
	Provider Provider
	Subject  string
	// Name is the user's own text, and may change.
	Name string

	// Member says that the caller is inside the competition's Discord server, where unverified users are shown too.
	Member bool
	// Organiser says that the front end vouches for the caller as one, whatever their account says.
	Organiser bool
	// Public says that others will see the answer, which so holds nothing that only its author or an organiser may.
	Public bool
}

// Identity returns the one by which any front end may act as the user.
func (id UserID) Identity() Identity {
	return Identity{Provider: Own, Subject: strconv.FormatInt(int64(id), 10)}
}

// Operator is whoever holds the data folder. The name is for the audit log.
func Operator(name string) Identity { return Identity{Name: name, Organiser: true} }

// DiscordIDSteps tell a person how to find their id.
const DiscordIDSteps = "To find yours in Discord: open Settings, then Advanced, and turn on Developer Mode; " +
	"then click your own name or picture and choose Copy ID (Copy User ID)."

// discordEpoch is where the time in an id's upper 42 bits counts from.
const discordEpoch = 1420070400000

// ParseDiscordID reads an id as people paste it: bare, quoted, or as a mention.
func ParseDiscordID(text string) (string, error) {
	const fewestDigits, timeShift = 17, 22
	digits := strings.Trim(text, " \t\r\n\u00a0\u200b\ufeff<@!>\"'`“”‘’")
	id, err := strconv.ParseUint(digits, 10, 64)
	made := time.UnixMilli(int64(id>>timeShift) + discordEpoch)
	if err != nil || len(digits) < fewestDigits || digits[0] == '0' || time.Until(made) > 24*time.Hour {
		return "", Refusal(quote(text) + " is not a Discord id, which is a number of 17 to 19 digits and not your username. " + DiscordIDSteps)
	}
	return digits, nil
}
