package stats

// Times tie when the slower is above the faster by at most the larger of these two.
const (
	BandPercent = 0.5
	BandUS      = 0.1
)

// roundingSlack keeps a time on the very edge inside the band. It is far above
// a float64's error and far below a clock's resolution.
const roundingSlack = 1e-12

// BandEdge returns the slowest time that ties with fastestUS. It rises with fastestUS.
func BandEdge(fastestUS float64) float64 {
	return (fastestUS + max(fastestUS*BandPercent/100, BandUS)) * (1 + roundingSlack)
}
