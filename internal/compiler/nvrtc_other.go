//go:build !linux

package compiler

import "github.com/warpcup/warpcup/internal/toolkit"

func (Compiler) nvrtc(string, target) (build, error) {
	return build{}, toolkit.ErrUnavailable
}
