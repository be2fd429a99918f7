package report

import (
	"fmt"
	"strings"
	"sync"
)

// MaxLogBytes is how much of a compiler's log a report keeps.
const MaxLogBytes = 64 << 10

// Capture is a writer that keeps the start of what a compiler or a kernel prints.
type Capture struct {
	mu      sync.Mutex
	kept    []byte
	limit   int
	dropped int64
}

// NewCapture returns a Capture that keeps limit bytes.
func NewCapture(limit int) *Capture { return &Capture{limit: limit} }

// Write never fails, so that a talkative process runs on.
func (c *Capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	room := min(len(p), c.limit-len(c.kept))
	c.kept = append(c.kept, p[:room]...)
	c.dropped += int64(len(p) - room)
	return len(p), nil
}

// String returns the text kept, and says how much was not.
func (c *Capture) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	text := strings.ToValidUTF8(strings.ReplaceAll(string(c.kept), "\x00", ""), "\uFFFD")
	if c.dropped > 0 {
		text += fmt.Sprintf("\n[%d more bytes are past the limit of %d]\n", c.dropped, c.limit)
	}
	return text
}
