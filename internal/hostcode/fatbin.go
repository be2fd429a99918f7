package hostcode

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// fatbinEntry is the start of the header before each image in a fat binary.
type fatbinEntry struct {
	Kind, Version   uint16
	HeaderBytes     uint32
	Bytes           uint64
	CompressedBytes uint32
}

const (
	fatbinHeaderBytes = 16
	ptxImage          = 1
	cubinImage        = 2
)

var errNoPTX = errors.New("an object file or a library has device code that the CPU device cannot read; " +
	"give warpcup run its source, or compile it with -arch=sm_90 --no-compress")

// unpack returns the last PTX and the last cubin of a fat binary that is not compressed.
func unpack(fatbin []byte) (text string, cubin []byte, err error) {
	for rest := fatbin[min(fatbinHeaderBytes, len(fatbin)):]; len(rest) > 0; {
		var e fatbinEntry
		if _, err := binary.Decode(rest, binary.LittleEndian, &e); err != nil || e.HeaderBytes == 0 || e.CompressedBytes != 0 ||
			e.Bytes > uint64(len(rest)) || uint64(e.HeaderBytes)+e.Bytes > uint64(len(rest)) {
			return "", nil, errNoPTX
		}
		switch image := rest[e.HeaderBytes:][:e.Bytes]; e.Kind {
		case ptxImage:
			text = string(bytes.TrimRight(image, "\x00"))
		case cubinImage:
			cubin = image
		}
		rest = rest[uint64(e.HeaderBytes)+e.Bytes:]
	}
	if text == "" || cubin == nil {
		return "", nil, errNoPTX
	}
	return text, cubin, nil
}
