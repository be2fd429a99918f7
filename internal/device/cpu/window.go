package cpu

// windows gives each region of an address space a window of its own, three units wide, in which it starts after the first.
//
// No power of two is a multiple of three, so a region of up to half a unit cannot be reached from another by
// one. Windows are dealt out in steps of the golden ratio, which keeps the first few as far apart as the space allows.
type windows struct {
	unitBits uint
	// count is a power of two, and step times inverse is 1 modulo it.
	count, step, inverse uint64
}

const windowUnits = 3

// Global memory has the far windows. The other spaces have 32-bit addresses and share the
// near ones, which a generic address finds inside far window 1. Window 0 of each kind holds null.
var (
	farWindows    = windows{unitBits: 40, count: 1 << 20, step: 648053, inverse: 759005}
	nearWindows   = windows{unitBits: 19, count: 1 << 10, step: 637, inverse: 725}
	nearInGeneric = farWindows.start(1)
)

const firstFarWindow = 2

// start returns the address of the region in a window.
func (w *windows) start(window int) uint64 {
	return (uint64(window)*w.step&(w.count-1)*windowUnits + 1) << w.unitBits
}

// of returns the window that an address is in, or 0 if it is beyond them all.
func (w *windows) of(address uint64) int {
	position := address >> w.unitBits / windowUnits
	if position >= w.count {
		return 0
	}
	return int(position * w.inverse & (w.count - 1))
}

func (w *windows) unit() uint64 { return 1 << w.unitBits }

// span returns the bytes that all the windows take.
func (w *windows) span() uint64 { return w.count * windowUnits * w.unit() }
