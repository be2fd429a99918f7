package device

// Attribute is a value of CUdevice_attribute, which cudaDeviceAttr shares.
type Attribute int32

// The attributes that warpcup reads itself. The block's and the grid's are followed by those of y and z.
const (
	ThreadsPerBlock   Attribute = 1
	BlockX            Attribute = 2
	GridX             Attribute = 5
	SharedPerBlock    Attribute = 8
	RegistersPerBlock Attribute = 12
	ClockKHz          Attribute = 13
	Multiprocessors   Attribute = 16
	MemoryClockKHz    Attribute = 36
	BusBits           Attribute = 37
	L2Bytes           Attribute = 38
	Major             Attribute = 75
	Minor             Attribute = 76
	SharedOptIn       Attribute = 97
	PersistingBytes   Attribute = 108

	ThreadsPerMultiprocessor   Attribute = 39
	SharedPerMultiprocessor    Attribute = 81
	RegistersPerMultiprocessor Attribute = 82
	SinglePerDouble            Attribute = 87
	BlocksPerMultiprocessor    Attribute = 106
	ReservedShared             Attribute = 111
)

// Attributes holds each Attribute's value, and 0 for one that the driver does not know.
type Attributes [160]int32
