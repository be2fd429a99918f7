package model

// linkGBs is what the modelled GPU's PCIe 5.0 link carries each way, to or from pinned memory.
const linkGBs = 55

// OverlapUS is the part of a step's launch that passes while the step before it runs.
const OverlapUS = 2.0

// SetUS returns the time of a memset, which is a kernel that only writes.
func SetUS(bytes int64) float64 { return H100.LaunchUS + float64(bytes)/(H100.DRAM*BandwidthGBs*1e3) }

// CopyUS returns the time of a copy within the device.
func CopyUS(bytes int64) float64 { return SetUS(2 * bytes) }

// TransferUS returns the time of a copy between the host and the device.
func TransferUS(bytes int64) float64 { return H100.LaunchUS + float64(bytes)/(linkGBs*1e3) }
