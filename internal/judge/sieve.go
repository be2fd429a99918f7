package judge

import (
	"crypto/rand"
	_ "embed" // for the prologue
	"errors"
	"regexp"
	"slices"

	"github.com/warpcup/warpcup/internal/device"
	"github.com/warpcup/warpcup/internal/plan"
)

const (
	// A reference that takes over slowUS is run for about sievedUS of each sample.
	slowUS, sievedUS = 5000, 2000
	// One that is within slowFloors of the floor costs little more than marking its outputs would.
	slowFloors = 10
	// leastSieved blocks are always run, and one for each SM, which takes no longer than fewer.
	leastSieved = 64
)

//go:embed sieve.ptx
var sievePTX string

var (
	referenceHead = regexp.MustCompile(`(\.entry\s+reference\s*\()([^{]*\{)`)
	// handOver matches the instructions by which one block could depend on another.
	handOver = regexp.MustCompile(`\b(atom|red|membar|fence)\.|\.(volatile|acquire|relaxed)\b`)
)

// sieve is a slow reference, changed to run only a secret random share of its blocks.
type sieve struct {
	device.Module
	share float64
}

// newSieve times the reference on the clean inputs. It returns nil for one that is quick, or that cannot be run in part.
func (b *bench) newSieve() (*sieve, error) {
	code := b.challenge.ReferencePTX
	least := float64(max(leastSieved, b.device.Info().SMs)) / float64(b.problem.Reference.Grid.Count())
	if least > 0.5 || handOver.MatchString(code) || !referenceHead.MatchString(code) {
		return nil, nil
	}
	timing, err := b.checkers.reference.Time(b.referencePlan())
	if err != nil || timing.US <= max(slowUS, slowFloors*FloorUS(b.device.Info(), b.problem)) {
		return nil, err
	}
	code = referenceHead.ReplaceAllString(code, "${1}.param .u64 sieve_key, .param .u64 sieve_share,${2}"+sievePTX)
	module, err := b.device.Load(device.Image{PTX: code})
	if err != nil {
		return nil, err
	}
	return &sieve{module, max(least, sievedUS/timing.US)}, nil
}

// run chooses the blocks only now, when the entry's launch is over, and marks all that they do not compute.
func (s *sieve) run(b *bench) (err error) {
	for _, buf := range b.outputs {
		err = errors.Join(err, b.markNotComputed(buf.want, buf.elements()))
	}
	key := make(plan.Arg, 8)
	_, _ = rand.Read(key) // never fails
	launch := b.referencePlan().Launches()[0]
	launch.Args = slices.Insert(launch.Args, 0, key, plan.Int(int64(uint64(s.share*0x1p64)), 8))
	return errors.Join(err, s.Run(plan.Plan{launch}))
}
