// Package runner takes an entry in and gives a report out. It owns the child
// processes, and alone picks a device implementation.
//
// Each entry gets a judging child, and a compiling child before it unless it is PTX
// that no toolkit is to assemble.
// One that fails gets a replaying child after it, on a GPU or where the order of its sizes may be at fault.
// All are this executable in a sandbox, started with childCommand and a role,
// and on a server the first two are started ahead of need. They read JSON requests
// on standard input and write JSON events on standard output:
//
//	compiler:  Setup     → Done, on a server with NVRTC warm
//	           Compile   → Compiled; or Loop → Compiled; or Prove → Done
//	judge:     Device    → Found, and then it makes its context
//	           Prove     → Done, once it has
//	           Problem   → Done, with the buffers made; it may come again
//	           Baseline  → Timed, or Done where there is no vendor library
//	           Vendor    → the same, in a study
//	           Entry     → Loaded; the GPU has not been touched
//	           Run       → Timed
//	replay:    Replay    → Replayed; or Reorder → Reordered; or Census → Counted
//
// A study's judge takes entry after entry, and its Rejection with GoesOn is not the last event.
// Clock, Progress, Turned and Buffer may come at any time. Long asks for Quiet, and waits for
// it. Rejection or Failure may come in place of any answer, and is the last
// event. Left gives the GPU up while a failure is explained, and one of those two
// follows. Standard error is what the kernel prints. A child ends when it is killed
// or its standard input closes, so none outlives its parent.
//
// An entry's host function is no such child. It is a program of its own, which runs once
// for each size between compiling and judging, with package hostcode at the other end.
//
// A child that has seen an entry is trusted with that entry's report and no more.
package runner
