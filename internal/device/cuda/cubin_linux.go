package cuda

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/ptx"
	"github.com/warpcup/warpcup/internal/report"
)

func (m *module) Resources(kernel string) (report.Resources, error) {
	return device.ResourcesOf(m.syntax, m.cubin, kernel)
}

func (m *module) MachineCode(kernel string) ([]byte, error) {
	cubin, err := device.ReadCubin(m.cubin)
	if err != nil {
		return nil, fmt.Errorf("reading a cubin: %w", err)
	}
	f := m.syntax.Function(kernel)
	names := []string{".text." + kernel, ".nv.info." + kernel, ".nv.constant2." + kernel, ".nv.shared." + kernel}
	if len(m.syntax.Uses(f, ptx.Global))+len(m.syntax.Uses(f, ptx.Const)) > 0 {
		names = append(names, ".nv.constant3", ".nv.global.init")
	}
	// Only functions that are called through a pointer have sections of their own.
	for _, section := range cubin.Sections {
		name, isCode := strings.CutPrefix(section.Name, ".text.")
		if callee := m.syntax.Function(name); isCode && callee != nil && !callee.Kernel {
			names = append(names, section.Name)
		}
	}

	var code []byte
	for _, name := range names {
		var data []byte
		switch section := cubin.Section(name); {
		case section == nil:
		case section.Type == elf.SHT_NOBITS:
			data = binary.LittleEndian.AppendUint64(nil, section.Size)
		default:
			if data, err = section.Data(); err != nil {
				return nil, fmt.Errorf("reading a cubin's %s: %w", name, err)
			}
		}
		if strings.HasPrefix(name, ".nv.info.") {
			data = withoutSymbols(data)
		}
		code = append(binary.LittleEndian.AppendUint64(code, uint64(len(data))), data...)
	}
	return code, nil
}

// withoutSymbols drops the attributes of a kernel that hold a symbol's number, which depends on the rest of the file.
func withoutSymbols(section []byte) (kept []byte) {
	const parameterBank, externals = 0x0a, 0x0f
	for kind, attribute := range device.CubinAttributes(section) {
		if kind != parameterBank && kind != externals {
			kept = append(kept, attribute...)
		}
	}
	return kept
}
