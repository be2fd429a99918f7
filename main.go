// Warpcup runs CUDA kernel competitions, and judges kernels with or without a GPU.
package main

import (
	"os"

	"github.com/warpcup/warpcup/internal/cli"
)

func main() { os.Exit(cli.Main()) }
