// Package e2e tests warpcup serve as a process, against the Discord stand-in.
//
// The test binary is also the program, so that one file from go test -c, run
// in this folder, tests a machine that has a GPU and no Go.
package e2e
