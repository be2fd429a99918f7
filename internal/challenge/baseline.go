package challenge

// Baseline names what entries are compared with on a GPU: a routine of cuBLAS, a plain copy, or the folder's baseline.cu.
type Baseline struct {
	Library string `toml:"library" json:"library"`
	// Routine is cuBLAS's. It takes the buffers and then the sizes.
	Routine string `toml:"routine" json:"routine"`
}

// The baselines that need no source.
const (
	CuBLAS = "cuBLAS"
	// PlainCopy reads half of the manifest's bytes and writes the other half. It is timed and not checked.
	PlainCopy = "copy"
)

// routines holds the type of each routine's three matrices.
var routines = map[string]Type{"sgemm": F32, "dgemm": F64, "sgemm_tf32": F32, "hgemm": F16}

// FromSource reports whether there is a baseline and it is the folder's baseline.cu.
func (b *Baseline) FromSource() bool {
	return b != nil && b.Library != CuBLAS && b.Library != PlainCopy
}

// IsCuBLAS reports whether the task is a matrix product. A nil baseline is not.
func (b *Baseline) IsCuBLAS() bool { return b != nil && b.Library == CuBLAS }

// Name returns the baseline as it reads in "87.0 % of cuBLAS".
func (b *Baseline) Name() string {
	if b.Library == PlainCopy {
		return "a plain copy"
	}
	return b.Library
}
