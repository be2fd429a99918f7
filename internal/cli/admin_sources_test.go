package cli

import (
	"strings"
	"testing"
)

func TestSourcesSideBySideKeepTheirColumnsAndLoseNothing(t *testing.T) {
	var out strings.Builder
	printSideBySide(&out, 43, titledSource{"left", "// 行列の積を求める\n\tx = a_rather_long_name;\n"}, titledSource{"right", "y;"})
	const want = `left                 | right
-------------------- | --------------------
   1   // 行列の積を |    1   y;
       求める        |
   2       x = a_rat |
       her_long_name |
       ;             |
`
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", out.String(), want)
	}
}
