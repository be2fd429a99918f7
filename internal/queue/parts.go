package queue

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/nats-io/nats.go"
)

const (
	// MaxSourceBytes is the largest file that a server may allow. A final holds some dozens, each of which JSON may spell sixfold.
	MaxSourceBytes = 2 << 20
	maxAnswerBytes = 1 << 30
	// maxCallBytes is several times the largest report.
	maxCallBytes = 16 << 20

	// A longer message is compressed and sent in parts, each well within NATS's default limit of 1 MiB.
	partBytes  = 256 << 10
	partHeader = "Warpcup-Part"
	// partsLife is how long the rest of a message is waited for.
	partsLife = 10 * time.Minute
)

// With valid options there is no error.
var compressor = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	return encoder
})

// publish sends a value as JSON, and returns how many bytes that took.
func publish[T any](conn *nats.Conn, subject, reply string, value T) (int, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return 0, unsendable{err}
	} else if len(data) <= partBytes {
		return len(data), conn.PublishMsg(&nats.Msg{Subject: subject, Reply: reply, Data: data})
	}
	data = compressor().EncodeAll(data, nil)
	id := rand.Text()
	for at := 0; at < len(data); at += partBytes {
		header := nats.Header{partHeader: {fmt.Sprint(id, " ", at, " ", len(data))}}
		part := &nats.Msg{Subject: subject, Reply: reply, Header: header, Data: data[at:min(at+partBytes, len(data))]}
		if err := conn.PublishMsg(part); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

// unsendable would fail alike on every try.
type unsendable struct{ error }

// assembler puts the messages of one subscription together. It holds at most limit bytes for each subject.
type assembler struct {
	limit int
	begun map[partsKey]*parts
}

type partsKey struct{ subject, id string }

type parts struct {
	data []byte
	at   time.Time
}

func newAssembler(limit int) *assembler { return &assembler{limit, map[partsKey]*parts{}} }

var errTooLong = errors.New("the message is too long")

// add returns a whole message's JSON, or nil while parts are missing.
func (a *assembler) add(msg *nats.Msg) ([]byte, error) {
	header := msg.Header.Get(partHeader)
	if header == "" {
		return msg.Data, nil
	}
	key := partsKey{subject: msg.Subject}
	var at, total int
	if _, err := fmt.Sscan(header, &key.id, &at, &total); err != nil {
		return nil, err
	}
	maps.DeleteFunc(a.begun, func(_ partsKey, p *parts) bool { return time.Since(p.at) > partsLife })
	p := a.begun[key]
	if delete(a.begun, key); p == nil {
		p = &parts{at: time.Now()}
	}
	switch {
	case at != len(p.data):
		// A part was lost, and the sender tries again.
		return nil, nil
	case a.held(msg.Subject)+total > a.limit:
		return nil, errTooLong
	}
	if p.data = append(p.data, msg.Data...); len(p.data) < total {
		a.begun[key] = p
		return nil, nil
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(uint64(a.limit)), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	data, err := decoder.DecodeAll(p.data, nil)
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		err = errTooLong
	}
	return data, err
}

func (a *assembler) held(subject string) (bytes int) {
	for key, p := range a.begun {
		if key.subject == subject {
			bytes += len(p.data)
		}
	}
	return bytes
}
