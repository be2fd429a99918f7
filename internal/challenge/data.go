package challenge

// Data is a user's own values for some inputs, and the buffers that they want back. Values are row-major.
type Data struct {
	Inputs map[string]Values
	Wanted []string
}
