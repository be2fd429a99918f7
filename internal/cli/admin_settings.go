package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/report"
)

var adminCompetition = []adminAction{
	{"pause", "Take in no entries but organisers'; contestants are shown the reason", "pause --reason 'a new driver'", "reason",
		(*admin).pause},
	{"resume", "Take entries in again", "resume", "reason", (*admin).resume},
	{"settings", "Show what admin set, admin pause and the server's last start have set", "settings", "", (*admin).showSettings},
	{"forget-proofs", "Let the next worker of each device model set the time that the others are held to", "forget-proofs", "reason",
		(*admin).forgetProofs},
	{"audit", "List what organisers have done and how users were verified, newest first", "audit --page 2", "list", (*admin).audit},
	{"export-site DIR", "Write the public pages, with the verified boards, for any web server", "export-site /var/www/cup", "",
		(*admin).exportSite},
}

var adminSettings = []adminAction{
	{"role ID|none", "Name the Discord role that verifies its holders", "set role 1100000000000000001 --name members", "name",
		(*admin).setRole},
	{"channel ID|none", "Name the Discord channel that takes the announcements", "set channel 1100000000000000002", "", (*admin).setChannel},
	{"device MODEL|none", "Choose, by a part of its name, the device model that judges outside rounds", "set device h100", "",
		(*admin).setDevice},
	{"register COMMAND|none", "Name the command that unverified users are told to run", "set register /shared/warpcup/register", "",
		(*admin).setRegister},
}

func (a *admin) pause(ctx context.Context, _ []string) error {
	return a.confirm(a.Pause(ctx, a.caller, a.reason), "Intake is paused, until warpcup admin resume.")
}

func (a *admin) resume(ctx context.Context, _ []string) error {
	return a.confirm(a.Resume(ctx, a.caller, a.reason), "Intake is open.")
}

func (a *admin) showSettings(ctx context.Context, _ []string) error {
	s, err := a.Settings(ctx)
	if err != nil {
		return err
	}
	role := s.Discord.Role + marked(s.Discord.RoleName != "", " ("+s.Discord.RoleName+")")
	printFacts(a.out, []report.Fact{
		{Label: "Intake", Value: cmp.Or(marked(s.Paused != "", "paused: "+s.Paused), "open")},
		{Label: "Role", Value: cmp.Or(role, contest.None)},
		{Label: "Channel", Value: cmp.Or(s.Discord.Channel, contest.None)},
		{Label: "Register", Value: cmp.Or(s.RegisterCommand(), contest.None)},
		{Label: "Site", Value: cmp.Or(s.SiteURL, contest.None)},
		{Label: "Device", Value: cmp.Or(s.Device.Name, contest.None) + marked(s.DeviceChosen, " (chosen by an organiser)")},
	})
	return nil
}

func (a *admin) forgetProofs(ctx context.Context, _ []string) error {
	return a.confirm(a.ForgetProofs(ctx, a.caller, a.reason), "The next proof of each device model sets its time anew.")
}

func (a *admin) setDevice(ctx context.Context, args []string) error {
	if err := a.SetDevice(ctx, a.caller, args[0]); err != nil {
		return err
	}
	return a.showSettings(ctx, nil)
}

func (a *admin) setRole(ctx context.Context, args []string) error {
	return a.setDiscord(ctx, "role", args[0], func(d *contest.DiscordSettings, id string) {
		d.Role, d.RoleName = id, marked(id != "", cmp.Or(a.roleName, marked(id == d.Role, d.RoleName)))
	})
}

func (a *admin) setChannel(ctx context.Context, args []string) error {
	return a.setDiscord(ctx, "channel", args[0], func(d *contest.DiscordSettings, id string) { d.Channel = id })
}

// setDiscord takes an id bare, or as a mention: <@&ID> for a role, <#ID> for a channel.
func (a *admin) setDiscord(ctx context.Context, what, text string, set func(d *contest.DiscordSettings, id string)) error {
	id, err := contest.ParseDiscordID(strings.TrimLeft(text, " <@&#"))
	if err != nil && !strings.EqualFold(text, contest.None) {
		return fmt.Errorf("%q is not a %s's id; turn on Developer Mode in Discord's settings, right-click the %[2]s and copy its id", text, what)
	}
	if err := a.SetDiscord(ctx, a.caller, func(d *contest.DiscordSettings) { set(d, id) }); err != nil {
		return err
	}
	return a.showSettings(ctx, nil)
}

func (a *admin) setRegister(ctx context.Context, args []string) error {
	if err := a.SetRegister(ctx, a.caller, marked(!strings.EqualFold(args[0], contest.None), args[0])); err != nil {
		return err
	}
	return a.showSettings(ctx, nil)
}

func (a *admin) audit(ctx context.Context, _ []string) error {
	log, err := a.AuditLog(ctx, a.caller, a.page)
	if err != nil {
		return err
	}
	cells := func(act contest.Act) []string {
		return []string{inUTC(act.At), act.By, act.Action, act.Reason, act.Subject}
	}
	return adminList[contest.Act, adminAct]{"acts", "TIME (UTC)|BY|ACTION|REASON|SUBJECT", cells, adminActOf}.print(a, log.Page, log.Rows)
}
