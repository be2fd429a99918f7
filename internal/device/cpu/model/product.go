package model

// What cuBLAS sustains on a large product, in TFLOP/s. The tensor cores give doubles the same peak as floats have without them.
const (
	productTFLOPs = 52
	tf32TFLOPs    = 400
)

// ProductUS returns the time of a product in cuBLAS that reads and writes so many bytes.
func ProductUS(operations float64, bytes int64, tf32 bool) float64 {
	rate := float64(productTFLOPs)
	if tf32 {
		rate = tf32TFLOPs
	}
	return SetUS(bytes) + operations/(rate*1e6)
}
