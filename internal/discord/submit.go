package discord

import (
	"context"
	"encoding/json"
	"time"

	disgo "github.com/disgoorg/disgo/discord"

	"github.com/warpcup/warpcup/internal/contest"
)

const intakeTimeout = time.Minute

const errStopping = contest.Refusal("the server stopped before it had your file; send it again in a moment")

// submit acknowledges first: the download and the write may take longer than Discord waits.
func (b *Bot) submit(i disgo.Interaction, data disgo.SlashCommandInteractionData) error {
	private := disgo.MessageCreate{Flags: disgo.MessageFlagEphemeral}
	if err := b.respond(i, disgo.InteractionResponseTypeDeferredCreateMessage, private); err != nil {
		return err
	}
	to := address{Interaction: i.ID(), Token: i.Token(), Channel: i.Channel().ID(), User: i.User().ID}

	var receipt contest.Receipt
	err := recovered(func() (err error) {
		receipt, err = b.takeIn(identity(i), data, to)
		return err
	})
	switch {
	case err != nil && b.serving.Err() != nil:
		ctx, cancel := context.WithTimeout(context.WithoutCancel(b.serving), stopGrace)
		defer cancel()
		return b.edit(ctx, &to, b.explain("Not submitted", errStopping))
	case err != nil:
		ctx, cancel := context.WithTimeout(b.serving, tokenLifetime)
		defer cancel()
		refusal := b.explain("Not submitted", err)
		return retry(ctx, b.cfg.Pace, func() error { return b.edit(ctx, &to, refusal) })
	case receipt.Duplicate:
		return nil
	}
	return b.follow(receipt.ID, to)
}

func (b *Bot) takeIn(from contest.Identity, data disgo.SlashCommandInteractionData, to address) (contest.Receipt, error) {
	ctx, cancel := context.WithTimeout(b.serving, intakeTimeout)
	defer cancel()
	attachment, ok := data.OptAttachment("kernel")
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
		From:    from,
		Key:     to.Interaction.String(),
		File:    attachment.Filename,
		Data:    content,
		Options: entryOptions(data),
		ReplyTo: string(replyTo),
	})
}
