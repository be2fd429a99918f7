package contesttest

import (
	"fmt"
	"strings"
	"sync"
)

// Log keeps what a logger writes.
type Log struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// AwaitLog waits for the competition to log the words.
func (c *Competition) AwaitLog(words string) {
	c.t.Helper()
	c.await(func() (bool, string) {
		return strings.Contains(c.Log.String(), words), fmt.Sprintf("%q is not in the log:", words)
	})
}
