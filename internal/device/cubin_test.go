package device_test

import (
	"debug/elf"
	"encoding/binary"
	"testing"

	"github.com/warpcup/warpcup/internal/device"
)

func TestACubinOfCUDA12IsRead(t *testing.T) {
	const release = 124
	header := elf.Header64{Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Machine: uint16(elf.EM_CUDA), Version: release}
	cubin, _ := binary.Append(nil, binary.LittleEndian, header)
	if file, err := device.ReadCubin(cubin); err != nil || file.Machine != elf.EM_CUDA {
		t.Errorf("got %v, %v", file, err)
	}
}
