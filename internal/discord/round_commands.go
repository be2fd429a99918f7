package discord

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/warpcup/warpcup/internal/contest"
)

// maxListLength is for a list of challenges or prizes.
const maxListLength = 4000

var roundOption = required(suggested("round", "The round"))

var closesOption = textOption("closes", "A time such as 2027-01-22 18:00, or a span from the opening such as 7d")

var termOptions = options{
	listOption("challenges", "Such as: matmul, scan"),
	listOption("hidden", "Challenges that only organisers see until the round opens"),
	textOption("title", "What contestants call it"),
	textOption("zone", "The time zone, such as Europe/Berlin"),
	textOption("opens", "now, a time such as 2027-01-15 18:00, or a span from now such as 2h"),
	textOption("freeze", "When ranks freeze: a time, or a span before the close such as 2h"),
	listOption("prizes", "By place, such as: overall: a GPU, a mug; matmul: $50; each: a sticker"),
	listOption("beat", "Times to beat, such as: matmul=250us, scan=1.2ms"),
	textOption("device", "A part of the device model's name; the default is the competition's"),
}

var roundCommands = []command{
	{"round create", "Add a round",
		slices.Concat(options{required(textOption("name", "A short name, such as spring-2027")), required(closesOption)}, termOptions),
		(*Bot).createRound},
	{"round edit", "Change a round; what is not given stays, and none clears hidden, freeze, prizes or beat",
		slices.Concat(options{roundOption, closesOption}, termOptions, options{reasonOption(false)}), (*Bot).editRound},
	{"round show", "Show a round with all that is hidden, or list the rounds",
		options{suggested("round", "The round")}, opening(scheduleList)},
	{"round close", "End an open round now", options{roundOption, reasonOption(false)},
		onRound((*contest.Contest).CloseRound, "Closed. Next: /round review")},
	{"round review", "Show a closed round's finalists, and who would win", options{roundOption}, opening(reviewList)},
	{"round remeasure", "Throw a round's finals away, and measure its leaders anew", options{roundOption, reasonOption(true)},
		onRound((*contest.Contest).MeasureAgain, "Being measured anew. Next: /round review")},
	{"round publish", "Make the winners final and public, and lift the freeze", options{roundOption, reasonOption(false)},
		onRound((*contest.Contest).Publish, "Published")},
	{"round retract", "Take published winners back", options{roundOption, reasonOption(true)},
		onRound((*contest.Contest).Retract, "Retracted")},
	{"round delete", "Remove a round; its entries stay, as practice", options{roundOption, reasonOption(true)}, (*Bot).deleteRound},
	{"round winners", "Get the published winners as CSV", options{roundOption}, (*Bot).winners},
}

func listOption(name, description string) option {
	o := textOption(name, description)
	o.MaxLength = new(maxListLength)
	return o
}

func (c call) roundSpec(name string) contest.RoundSpec {
	return contest.RoundSpec{
		Name: name, Title: c.text("title"), Challenges: c.text("challenges"), Hidden: c.text("hidden"), Device: c.text("device"),
		Zone: c.text("zone"), Opens: c.text("opens"), Closes: c.text("closes"), Freeze: c.text("freeze"),
		Prizes: c.text("prizes"), Beat: c.text("beat"),
	}
}

func (b *Bot) createRound(ctx context.Context, c call) (message, error) {
	r, err := b.contest.CreateRound(ctx, c.caller, c.roundSpec(c.text("name")))
	if err != nil {
		return message{}, err
	}
	return b.scheduled(ctx, c, "Created", r)
}

func (b *Bot) editRound(ctx context.Context, c call) (message, error) {
	if c.roundSpec("") == (contest.RoundSpec{}) {
		return message{}, contest.Refusal("no option changes anything; give one such as closes")
	}
	r, err := b.contest.EditRound(ctx, c.caller, c.roundSpec(c.text("round")), c.reason())
	if err != nil {
		return message{}, err
	}
	return b.scheduled(ctx, c, "Changed", r)
}

// scheduled shows a round's terms, and warns of a challenge that is yet to be added or is mistyped.
func (b *Bot) scheduled(ctx context.Context, c call, title string, r contest.Round) (message, error) {
	open, err := b.contest.Challenges(ctx, c.caller, "")
	m := b.roundMessage(title, c.firstPage(scheduleList), r)
	if absent := slices.DeleteFunc(r.ChallengeNames(), func(name string) bool { return open.Find(name) != nil }); len(absent) > 0 {
		m.embed.Color = amber
		m.addField("Not loaded yet", plain(strings.Join(absent, ", "), noteUnits)+". Check the name, or add its folder before the round opens.")
	}
	return m, err
}

func onRound(act func(*contest.Contest, context.Context, contest.Identity, string, string) (contest.Round, error), title string) answer {
	return func(b *Bot, ctx context.Context, c call) (message, error) {
		r, err := act(b.contest, ctx, c.caller, c.text("round"), c.reason())
		if err != nil {
			return message{}, err
		}
		return b.roundMessage(title, c.firstPage(scheduleList), r), nil
	}
}

func (b *Bot) deleteRound(ctx context.Context, c call) (message, error) {
	return done("The round " + code(c.text("round"), nameUnits) + " is deleted. Its entries stay, as practice."),
		b.contest.DeleteRound(ctx, c.caller, c.text("round"), c.reason())
}

func (b *Bot) winners(ctx context.Context, c call) (message, error) {
	r, err := b.contest.Round(ctx, c.caller, c.text("round"))
	var csv strings.Builder
	if err := cmp.Or(err, r.WriteCSV(&csv)); err != nil {
		return message{}, err
	}
	m := notice("Winners of "+plain(r.Title, titleUnits), green,
		"The file has their Discord ids and how each was verified, so keep it private.")
	m.files = []file{{r.Name + "-winners.csv", csv.String()}}
	return m, nil
}
