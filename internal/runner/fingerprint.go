package runner

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/plan"
)

// fingerprintOf hashes a call's machine code and its plan, and no name.
func fingerprintOf(module device.Module, call entry.Call) (string, error) {
	if call.Recording == nil {
		code, err := module.MachineCode(call.Symbol)
		return digest(fmt.Append(code, call.Shape, call.Sizes, call.Transposed)), err
	}
	nameless := plan.Recording{Places: slices.Clone(call.Recording.Places), Plan: slices.Clone(call.Recording.Plan)}
	for i, place := range nameless.Places {
		nameless.Places[i] = plan.Place{Bytes: place.Bytes, Scratch: place.Scratch, TensorMap: place.TensorMap}
	}
	kernels := map[string]string{}
	for i, step := range nameless.Plan {
		launch, ok := step.(plan.Launch)
		if !ok {
			continue
		}
		if kernels[launch.Kernel] == "" {
			code, err := module.MachineCode(launch.Kernel)
			if err != nil {
				return "", err
			}
			kernels[launch.Kernel] = digest(code)
		}
		launch.Kernel = kernels[launch.Kernel]
		nameless.Plan[i] = launch
	}
	text, err := json.Marshal(nameless)
	return digest(fmt.Append(text, call.Transposed)), err
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:16])
}
