package api_test

import (
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
)

const registration = `{"uid": 1234, "account": "first", "discord_id": "100000000000000001"}`

func TestARelayRegistersInItsRealm(t *testing.T) {
	c := start(t)
	relay := c.relayToken()
	c.get(relay, "/relay").is(200, `{"realm":"cs-login"}`)
	c.call(relay, "POST /registrations", registration).is(200, `{"message":"Registered`)
	want := contest.UnixAccount{Realm: "cs-login", UID: 1234, Name: "first"}
	if a := c.User(contest.Identity{Provider: contest.Discord, Subject: "100000000000000001"}); !a.Verified() || *a.Unix != want {
		t.Errorf("the account is %+v", a)
	}
	c.call(relay, "POST /registrations", `{"uid": 1, "discord_id": "first"}`).is(422, "Developer Mode")
	c.call(relay, "POST /registrations", `{"uid": 1, "discord_id": "100000000000000001"}`).is(422, "another account")
	c.call(relay, "POST /registrations", `{"discord_id": "100000000000000002"}`).is(422, "uid")
	c.call(relay, "POST /registrations", `{"uid": 4294967296, "discord_id": "100000000000000002"}`).is(422, "body.uid")
	c.call(relay, "POST /registrations", `{"uid": -1, "discord_id": "100000000000000002"}`).is(422, "body.uid")
	c.call("", "POST /registrations", registration).is(401)
}
