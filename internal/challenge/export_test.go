package challenge

// FaultyKeys returns the key of each value that breaks a rule.
func (m *Manifest) FaultyKeys() (keys []string) {
	for _, f := range m.faults() {
		keys = append(keys, f.key)
	}
	return keys
}
