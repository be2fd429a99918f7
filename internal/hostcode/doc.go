// Package hostcode runs CUDA host code with no driver.
//
// The code is linked against the small runtime library in runtime/, which forwards
// each call over a socket. A session is the other end. It holds CUDA's rules and
// error codes, and has a backend do the work: for a host function, that records a plan,
// and for a whole program it executes each call at once.
//
// The socket is file descriptor 3. A request is a name, sixteen words, the caller's stack
// and some data; its reply is an error code, eight words and some data. All of a request
// is untrusted, since the code can write to the socket itself.
package hostcode

import (
	"embed"
	"io/fs"
)

//go:embed runtime
var files embed.FS

// Runtime returns the library's sources.
func Runtime() fs.FS {
	sources, _ := fs.Sub(files, "runtime") // fails only on a malformed name
	return sources
}

// A host function is compiled after FunctionHeader, followed by a use of FunctionMacro, and linked with FunctionLibrary.
const (
	FunctionHeader  = "call.h"
	FunctionMacro   = "WARPCUP_EXPORT"
	FunctionLibrary = "function.cpp"
)
