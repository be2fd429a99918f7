package contesttest

import (
	"strings"
	"sync"
	"time"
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
	for deadline := time.Now().Add(patience); !strings.Contains(c.Log.String(), words); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("%q is not in the log:\n%s", words, c.Log)
		}
	}
}
