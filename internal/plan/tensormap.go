package plan

// TensorMapBytes is the length of a CUtensorMap.
const TensorMapBytes = 128

// TensorMap is the arguments of cuTensorMapEncodeTiled, with the driver's numbers for its enums.
type TensorMap struct {
	Start                                      Address
	Type, Interleave, Swizzle, Promotion, Fill uint32
	// Extents, Box and Steps have an element for each dimension, and Strides for each but the first.
	Extents, Strides []uint64
	Box, Steps       []uint32
}
