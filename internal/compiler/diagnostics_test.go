package compiler

import "testing"

func TestOnlyTheSourcesOwnFaultsAreBlamedOnIt(t *testing.T) {
	for log, want := range map[string]bool{
		`entry.cu(3): error: identifier "x" is undefined`:                        true,
		"entry.cu(3): error: expected a \";\"\n    Killed = No space left":       true,
		"ptxas fatal   : Unresolved extern function 'f'":                         true,
		"nvcc error   : 'cicc' died due to signal 11 (Invalid memory reference)": true,
		"cc1plus: out of memory allocating 65536 bytes":                          true,
		"":                               false,
		"Killed":                         false,
		"ptxas error   : signal: killed": false,
		"ptxas error   : signal: file size limit exceeded":                                         true,
		"ptxas error   : signal: segmentation fault":                                               true,
		"entry.cu(2): warning #177-D: variable \"x\" was declared but never referenced\nKilled":    false,
		"nvcc error   : 'cicc' died due to signal 9 (Kill signal)":                                 false,
		"gcc: fatal error: Killed signal terminated program cc1plus":                               false,
		"cc1plus: fatal error: closing x.ii: No space left on device":                              false,
		`entry.cu(3): error: identifier "Killed" is undefined`:                                     true,
		"ptxas fatal   : Unresolved extern function 'Killed'":                                      true,
		"gcc: internal compiler error: File size limit exceeded signal terminated program cc1plus": true,
	} {
		if got := blamesSource(log); got != want {
			t.Errorf("%q: %v", log, got)
		}
	}
}
