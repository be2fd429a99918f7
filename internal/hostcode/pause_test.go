package hostcode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/timeline"
)

// idle is a device that is given no work.
type idle struct{ device.Program }

func (idle) Info() device.Info { return device.Info{} }

// elapsed returns what two events say of a pause that the named call follows.
func elapsed(t *testing.T, records io.Writer, pause time.Duration, then string) time.Duration {
	t.Helper()
	ours, theirs := net.Pipe()
	defer ours.Close()
	go func() {
		_ = Program{Device: idle{}, Printed: new(bytes.Buffer), Log: io.Discard, Timeline: records}.Serve(theirs)
	}()
	ask := func(name string, words ...uint64) uint64 {
		var question request
		var said reply
		copy(question.Name[:], name)
		copy(question.Words[:], words)
		err := errors.Join(binary.Write(ours, binary.LittleEndian, question), binary.Read(ours, binary.LittleEndian, &said))
		if err != nil || said.Error != 0 {
			t.Fatalf("%s gives the error code %d: %v", name, said.Error, err)
		}
		return said.Words[0]
	}
	start, stop := ask("create event"), ask("create event")
	ask("record event", start)
	time.Sleep(pause)
	if then != "" {
		ask(then)
	}
	ask("record event", stop)
	return time.Duration(ask("between events", start, stop))
}

func TestAPauseOfTheHostsCountsBetweenTwoEventsOrInATimeline(t *testing.T) {
	const pause = 3 * longPause
	for then, counts := range map[string]bool{"": true, "last error": true, "synchronize device": false} {
		if got := elapsed(t, nil, pause, then); counts && got < pause || !counts && got != 0 {
			t.Errorf("before %q, the events say %s", then, got)
		}
		var records bytes.Buffer
		got := elapsed(t, &records, pause, then)
		told, err := timeline.Read(&records)
		recorded := slices.ContainsFunc(told.Host, func(r timeline.Record) bool { return r.US() >= float64(pause.Microseconds()) })
		if got < pause || !recorded || err != nil {
			t.Errorf("before %q, the events say %s and the timeline has %+v: %v", then, got, told.Host, err)
		}
	}
}
