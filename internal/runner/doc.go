// Package runner takes an entry in and gives a report out. It owns the child
// processes, and alone picks a device implementation.
//
// Each entry gets a judging child, and a .cu entry a compiling child beside it.
// Both are this executable, started with childCommand and a role. They read
// JSON requests on standard input and write JSON events on standard output:
//
//	compiler:  compileRequest   → Compiled
//	judge:     deviceRequest    → Found, and then it makes its context
//	           problemRequest   → nothing; it times the baseline meanwhile
//	           entryRequest     → Clock and Progress as it goes, then Timed
//
// Rejection or Failure may come in place of any answer, and is the last event.
// Standard error is what the kernel prints. A child ends when it is killed or
// its standard input closes, so none outlives its parent.
package runner
