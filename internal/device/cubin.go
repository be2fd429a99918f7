package device

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
)

// ReadCubin opens a cubin as the ELF file that it nearly is: CUDA 12 puts its own release in place of the format's version.
func ReadCubin(cubin []byte) (*elf.File, error) {
	const versionAt, versionBytes = 20, 4
	if cubin = bytes.Clone(cubin); len(cubin) >= versionAt+versionBytes {
		binary.LittleEndian.PutUint32(cubin[versionAt:], uint32(elf.EV_CURRENT))
	}
	return elf.NewFile(bytes.NewReader(cubin))
}
