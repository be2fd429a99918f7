package discord

import (
	"context"
	_ "embed"
	"fmt"
)

var (
	//go:embed help.md
	helpText string
	//go:embed help.cu
	helpKernel string
)

func (b *Bot) help(context.Context, call) (message, error) {
	m := notice("How to submit", grey, fmt.Sprintf(helpText, helpKernel))
	m.embed.URL = b.cfg.SiteURL
	return m, nil
}
