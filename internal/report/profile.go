package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/warpcup/warpcup/internal/plan"
)

// EntryProfile says where an accepted entry's time goes, and what to change.
type EntryProfile struct {
	Kernels []KernelProfile `json:"kernels"`
	// Advice has the changes that would help most, best first.
	Advice []Advice `json:"advice"`
	// Uncounted says why some kernels' accesses were not counted; else it is empty.
	Uncounted string `json:"uncounted,omitempty"`
}

// The bounds of a profile's advice, and of each kernel's accesses.
const (
	MaxAdvice   = 3
	MaxAccesses = 64
)

// KernelProfile is one kernel over all of its launches.
type KernelProfile struct {
	Resources
	Launches int `json:"launches"`
	// These are the shape of its largest launch.
	Block              plan.Dim3 `json:"block"`
	Grid               plan.Dim3 `json:"grid"`
	DynamicSharedBytes int64     `json:"dynamic_shared_bytes"`
	Occupancy          Occupancy `json:"occupancy"`
	// TimeUS is 0 where the kernel was not timed apart from the entry's other work.
	TimeUS float64 `json:"time_us,omitempty"`
	// The accesses of CountedBlocks of its Blocks were counted, and scaled to all.
	Blocks        int64    `json:"blocks"`
	CountedBlocks int64    `json:"counted_blocks"`
	Accesses      []Access `json:"accesses"`
}

// Occupancy is what one multiprocessor holds at once.
type Occupancy struct {
	Blocks    int64   `json:"blocks"`
	Warps     int64   `json:"warps"`
	MostWarps int64   `json:"most_warps"`
	LimitedBy Limiter `json:"limited_by"`
}

// Limiter is what leaves a multiprocessor no room for one more block.
type Limiter string

// The limiters.
const (
	ByWarps     Limiter = "warps"
	ByBlocks    Limiter = "blocks"
	ByRegisters Limiter = "registers"
	ByShared    Limiter = "shared_memory"
	// ByGrid says that there is room, and no block to fill it.
	ByGrid Limiter = "grid"
)

var limiterWords = map[Limiter]string{
	ByWarps: "the block's size", ByBlocks: "the number of blocks that it can hold", ByRegisters: "registers",
	ByShared: "shared memory", ByGrid: "the grid's size",
}

// Text returns "50 % (32 of a multiprocessor's 64 warps, in 4 blocks), limited by registers".
func (o Occupancy) Text() string {
	text := fmt.Sprintf("%d %% (%d of a multiprocessor's %d warps, in %s)",
		100*o.Warps/max(o.MostWarps, 1), o.Warps, o.MostWarps, english.Plural(int(o.Blocks), "block", ""))
	if o.Warps == o.MostWarps {
		return text
	}
	return text + ", limited by " + limiterWords[o.LimitedBy]
}

// Space is a kind of memory.
type Space string

// The spaces whose accesses are counted.
const (
	Global Space = "global"
	Shared Space = "shared"
	Local  Space = "local"
)

// Operation is what an access does.
type Operation string

// The operations.
const (
	Load   Operation = "load"
	Store  Operation = "store"
	Atomic Operation = "atomic"
)

// Access is what one line does to one buffer or variable. A request is one instruction of one warp.
type Access struct {
	Line      int       `json:"line"`
	Space     Space     `json:"space"`
	Operation Operation `json:"operation"`
	Target    string    `json:"target"`
	Requests  int64     `json:"requests"`
	// Sectors are the pieces of 32 bytes that the requests touch in global memory, and IdealSectors as many as would hold their bytes.
	Sectors      int64 `json:"sectors,omitempty"`
	IdealSectors int64 `json:"ideal_sectors,omitempty"`
	// Wavefronts are the passes that they take through shared memory, of which BankConflicts more than they need.
	Wavefronts    int64 `json:"wavefronts,omitempty"`
	BankConflicts int64 `json:"bank_conflicts,omitempty"`
}

// Ratio words part/whole to at most two decimals: "16", "1.25".
func Ratio(part, whole int64) string {
	if ratio := float64(part) / float64(max(whole, 1)); ratio < 10 {
		return humanize.FtoaWithDigits(ratio+0.005, 2)
	}
	return humanize.Comma((part + whole/2) / max(whole, 1))
}

// AccessColumns head the Cells of accesses.
var AccessColumns = []string{"Line", "Access", "Requests", "Sectors a request", "Bank conflicts a request"}

// Cells words the access as a row of a table.
func (a Access) Cells() []string {
	cells := []string{"", fmt.Sprintf("%s %s %s", a.Space, a.Operation, a.Target), humanize.Comma(a.Requests), "", ""}
	if a.Line > 0 {
		cells[0] = strconv.Itoa(a.Line)
	}
	switch got, ideal := Ratio(a.Sectors, a.Requests), Ratio(a.IdealSectors, a.Requests); {
	case a.Space == Shared:
		cells[4] = Ratio(a.BankConflicts, a.Requests)
	case a.Space == Global && got == ideal:
		cells[3] = got
	case a.Space == Global:
		cells[3] = fmt.Sprintf("%s (%s would do)", got, ideal)
	}
	return cells
}

// Facts returns the figures that a front end shows under the kernel's name.
func (k KernelProfile) Facts(modelled bool) []Fact {
	var facts []Fact
	if k.TimeUS > 0 {
		facts = append(facts, Fact{"Time", FormatTime(k.TimeUS, modelled) + " in " + english.Plural(k.Launches, "launch", "launches")})
	}
	registers, local := "not counted", "none"
	if k.Registers > 0 {
		registers = fmt.Sprintf("%d a thread", k.Registers)
	}
	if k.LocalBytes > 0 {
		local = fmt.Sprintf("%d bytes of local memory a thread", k.LocalBytes)
	}
	return slices.Concat(facts, []Fact{
		{"Shape", fmt.Sprintf("grid %s, block %s", k.Grid, k.Block)},
		{"Registers", registers},
		{"Spills and stack", local},
		{"Shared memory", fmt.Sprintf("%d static and %d dynamic bytes a block", k.SharedBytes, k.DynamicSharedBytes)},
		{"Occupancy", k.Occupancy.Text()},
	})
}

// Sampling says how the accesses were counted.
func (k KernelProfile) Sampling() string {
	switch {
	case k.CountedBlocks == 0:
		return "Counted on the CPU device in part of one block, so only the figures for each request hold."
	case k.CountedBlocks < k.Blocks:
		return fmt.Sprintf("Counted on the CPU device in %s of the %s blocks, and scaled to all.",
			humanize.Comma(k.CountedBlocks), humanize.Comma(k.Blocks))
	}
	return "Counted on the CPU device in all blocks."
}

// Advice is one change to try. Its message is plain text, names its line, and may quote the contestant's own.
type Advice struct {
	// Kind is a word for programs, such as "coalescing".
	Kind    string `json:"kind"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// Closing returns what to say after the advice, or "".
func (p *EntryProfile) Closing() string {
	switch {
	case p.Uncounted != "":
		return "Not all accesses could be counted, so totals may be too low and advice missing: " + p.Uncounted + "."
	case len(p.Advice) == 0:
		return "Nothing in the counts stands out. warpcup tune tries other blocks and constants."
	}
	return ""
}
