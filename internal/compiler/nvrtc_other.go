//go:build !linux

package compiler

import "github.com/warpcup/warpcup/internal/toolkit"

func (Compiler) nvrtc(_, _ string, _ []string) (build, error) {
	return build{}, toolkit.ErrUnavailable
}
