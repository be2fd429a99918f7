package compiler_test

import (
	"os"
	"strings"
	"testing"

	"github.com/warpcup/warpcup/internal/compiler"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/toolkit/toolkittest"
)

func TestPTXIsAssembledOrLeftToTheDriver(t *testing.T) {
	source, err := os.ReadFile("../../examples/matmul.ptx")
	if err != nil {
		t.Fatal(err)
	}
	c := compiler.Compiler{Toolkit: toolkittest.Need(t), MaxCodeBytes: 1 << 20}
	for text, assembles := range map[string]bool{
		"// Résumé\n" + strings.TrimSpace(string(source)):                  true,
		strings.Replace(string(source), ".version ", ".version 9", 1):      false,
		strings.Replace(string(source), "ret;", "no.such.instruction;", 1): false,
	} {
		t.Chdir(t.TempDir())
		got, err := c.Compile(t.Context(), entry.Entry{Language: entry.PTX, Source: text}, "sm_90a")
		if err != nil || got.Image.PTX != text || got.Image.Source != "" || (got.Image.Cubin != nil) != assembles {
			t.Errorf("%d bytes of cubin from %.30q: %v", len(got.Image.Cubin), text, err)
		}
	}
}
