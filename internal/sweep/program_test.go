package sweep

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheLastNumberIsFoundAmongWords(t *testing.T) {
	for printed, want := range map[string]string{
		"1024\n0.125\n": "0.125  ", "took 3.5 ms on an H100 in fp32.\n": "3.5 ms ", "t=1e-3s": "0.001 s ",
		"-7, then .5": "0.5  ", "n=5: 12 µs": "12 µs ", "512,123.5": "123.5  ", "512,0.25 ms": "0.25 ms ",
		"sum 4, time -nan": "0  its last number is nan", "information": "0  it prints no number",
		"1,234.5 ms": "0  its time follows a comma", "0,25 ms": "0  its time follows a comma",
	} {
		value, unit, fault := lastNumber(printed)
		if got := fmt.Sprint(value, " ", unit, " ", fault); !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %s", printed, got)
		}
	}
}
