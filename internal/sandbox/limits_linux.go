package sandbox

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const mostOpenFiles = 4096

func limitResources(p Policy) error {
	// When the machine runs out of memory, the child goes before the server. Some kernels have no such setting.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	return errors.Join(
		lower(unix.RLIMIT_CORE, 0),
		lower(unix.RLIMIT_NOFILE, mostOpenFiles),
		lower(unix.RLIMIT_FSIZE, max(p.ScratchFileBytes, leastFileBytes)),
	)
}

// leastFileBytes leaves room for the files in memory that a library makes for itself.
const leastFileBytes = 4 << 20

// LimitMemory bounds the memory of the calling process, and of each that it starts.
// It caps data and not address space, of which Go and CUDA reserve gigabytes.
func LimitMemory(bytes int64) error { return lower(unix.RLIMIT_DATA, bytes) }

func lower(resource int, value int64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return err
	}
	most := min(limit.Cur, uint64(value))
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: most, Max: most})
}
