package discord

import (
	"fmt"

	"github.com/warpcup/warpcup/internal/contest"
)

// addPaging gives a list its footer and, if it has several pages, its buttons.
func (m *message) addPaging(v view, p contest.Page, footer string) {
	if p.Last() > 1 {
		footer = fmt.Sprintf("Page %d of %d · %s", p.Number, p.Last(), footer)
		previous, next := v, v
		previous.page, next.page = p.Number-1, p.Number+1
		m.addRow(append(previous.button("Previous", p.Number > 1), next.button("Next", p.Number < p.Last())...))
	}
	m.setFooter(footer)
}

// addPage shows the view's page of lines that are cut into pages by their length. Each fits a description.
func (m *message) addPage(v view, lines []string, footer string) {
	var pages []string
	for _, line := range lines {
		if last := len(pages) - 1; last >= 0 && length(pages[last])+1+length(line) <= maxDescription {
			pages[last] += "\n" + line
		} else if line != "" {
			pages = append(pages, line)
		}
	}
	p := contest.Page{Number: min(max(1, v.page), len(pages)), Size: 1, Total: len(pages)}
	m.embed.Description = pages[p.Number-1]
	m.addPaging(v, p, footer)
}
