package discordtest

import (
	"hash/fnv"
	"net/http"
	"strconv"
)

// Permissions are a member's, as bits.
type Permissions int64

// The permissions that matter to the bot, and one that does not.
const (
	Administrator  Permissions = 1 << 3
	ManageServer   Permissions = 1 << 5
	ManageMessages Permissions = 1 << 13
)

// Place is where a user types.
type Place int

// The places.
const (
	// Home is the server that has the id ServerID.
	Home Place = iota
	// Abroad is a second server that someone has added the bot to.
	Abroad
	DirectMessage
)

// User is a Discord user in one place.
type User struct {
	ID, Name    string
	Place       Place
	Permissions Permissions
}

// Owner owns the bot's application, and the server.
var Owner = UserNamed("owner").With(Administrator)

// UserNamed returns the same user for the same name.
func UserNamed(name string) User {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	// An id holds the time of its making, which these bits put in 2019 to 2023.
	return User{ID: strconv.FormatUint(hash.Sum64()>>5|1<<59, 10), Name: name}
}

// With returns the user with permissions.
func (u User) With(p Permissions) User {
	u.Permissions = p
	return u
}

// In returns the user in another place.
func (u User) In(p Place) User {
	u.Place = p
	return u
}

func (u User) object() object { return object{"id": u.ID, "username": u.Name} }

// Role is one of the home server's.
type Role struct{ ID, Name string }

// Everyone is the role that has its server's id, and that Discord lists for no member.
var Everyone = Role{ServerID, "@everyone"}

type member struct {
	user  User
	roles []string
}

// SetRoles makes the user a member of the home server who holds just these.
func (s *Server) SetRoles(u User, roles ...Role) {
	m := member{u, []string{}}
	for _, r := range roles {
		m.roles = append(m.roles, r.ID)
	}
	s.update(func() { s.members[u.ID] = m })
}

// Leave takes the user out of the home server, until they are next seen there.
func (s *Server) Leave(u User) { s.update(func() { delete(s.members, u.ID) }) }

// origin adds who made an interaction, and where, to its event.
func (s *Server) origin(event object, u User) {
	if u.Place == DirectMessage {
		event["user"], event["channel_id"], event["channel"] = u.object(), u.ID, object{"id": u.ID, "type": 1}
		return
	}
	server, roles := otherServerID, []string{}
	if u.Place == Home {
		server, roles = ServerID, append(roles, s.members[u.ID].roles...)
		s.members[u.ID] = member{u, roles}
	}
	event["guild_id"], event["channel_id"] = server, channelID
	event["channel"] = object{"id": channelID, "type": 0, "guild_id": server, "name": "kernels"}
	event["member"] = object{"user": u.object(), "roles": roles, "permissions": strconv.FormatInt(int64(u.Permissions), 10)}
}

func (s *Server) getMember(r *request) response {
	m, present := s.members[r.PathValue("user_id")]
	switch {
	case r.PathValue("guild_id") != ServerID:
		return UnknownServer()(s, nil, r)
	case !present:
		return refusal(http.StatusNotFound, 10007, "Unknown Member")
	}
	return ok(object{"user": m.user.object(), "roles": m.roles})
}
