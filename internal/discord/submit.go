package discord

import (
	"context"
	"encoding/json"

	disgo "github.com/disgoorg/disgo/discord"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
)

const errStopping = contest.Refusal("the server stopped before it had your file; send it again in a moment")

var entryCommandOptions = options{
	disgo.ApplicationCommandOptionAttachment{Name: "kernel", Description: "Your .cu or .ptx file", Required: true},
	textOption("name", "The kernel's name, if the file has several"),
	textOption("local_size", "Threads in a block, such as (16, 16, 1); a host function needs none"),
	textOption("global_size", "Blocks in the grid (not threads), such as (64, 64, 1); a host function needs none"),
	disgo.ApplicationCommandOptionBool{Name: "transpose_a", Description: "Get A transposed in memory, at no cost"},
	disgo.ApplicationCommandOptionBool{Name: "transpose_b", Description: "Get B transposed in memory, at no cost"},
	suggested("challenge", "The challenge, if the file or the kernel is not named like it"),
	textOption("shared_bytes", "Dynamic shared memory for each block, such as 8192 or 2*32*32*4"),
}

func (c call) entryOptions() entry.Options {
	given := func(name string) *bool {
		if on, ok := c.OptBool(name); ok {
			return &on
		}
		return nil
	}
	return entry.Options{
		Challenge:  c.String("challenge"),
		Name:       c.String("name"),
		Block:      c.String("local_size"),
		Grid:       c.String("global_size"),
		Shared:     c.String("shared_bytes"),
		TransposeA: given("transpose_a"),
		TransposeB: given("transpose_b"),
	}
}

// submit acknowledges first: the download and the write may take longer than Discord waits.
// A second delivery goes ahead too, since the contest knows it by its key.
func (b *Bot) submit(c call, cmd command) error {
	if _, err := b.acknowledge(c.interaction); err != nil {
		return err
	}
	to := addressOf(c.interaction)
	to.Profile = cmd.name == "profile"
	receipt, err := bounded(b.serving, workTimeout, func(ctx context.Context) (_ contest.Receipt, err error) {
		if c.caller, err = b.admit(ctx, c.interaction, cmd); err != nil {
			return contest.Receipt{}, err
		}
		return b.takeIn(ctx, c, to)
	})
	switch {
	case err != nil && b.serving.Err() != nil:
		ctx, cancel := context.WithTimeout(context.WithoutCancel(b.serving), stopGrace)
		defer cancel()
		return b.edit(ctx, &to, b.explain("Not submitted", errStopping))
	case err != nil:
		return b.conclude(to, b.explain("Not submitted", err))
	case receipt.Duplicate:
		return nil
	}
	return b.follow(receipt.ID, to)
}

func (b *Bot) takeIn(ctx context.Context, c call, to address) (contest.Receipt, error) {
	attachment, ok := c.OptAttachment("kernel")
	if !ok {
		return contest.Receipt{}, contest.Refusal("no file came with the command; attach your .cu or .ptx file as the option kernel")
	}
	if err := b.contest.CheckSize(int64(attachment.Size)); err != nil {
		return contest.Receipt{}, err
	}
	content, err := b.downloader.fetch(ctx, attachment.URL, b.contest.MaxSourceBytes()+1)
	if err != nil {
		b.cfg.Log.Warn("an attachment could not be fetched", "error", err)
		return contest.Receipt{}, downloadRefusal(err)
	}
	replyTo, err := json.Marshal(to)
	if err != nil {
		return contest.Receipt{}, err
	}
	return b.contest.Submit(ctx, contest.Request{
		From:    c.caller,
		Key:     to.Interaction.String(),
		File:    attachment.Filename,
		Data:    content,
		Options: c.entryOptions(),
		Test:    c.CommandName() != "submit",
		ReplyTo: string(replyTo),
	})
}
