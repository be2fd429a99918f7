//go:build !amd64

package simd

func accelerate(*Set) {}
