// Package bench measures a competition on a GPU, from a submission to its stored
// verdict, with the real database, queue, worker and sandbox; the service alone,
// with workers that repeat a GPU's report; and the CPU device, as a whole judge
// and kernel by kernel. docs/performance.md has the commands and the figures.
package bench
