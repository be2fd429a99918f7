package challenge_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAReferenceIsHeldToTheManifest(t *testing.T) {
	c := matmul(t)
	if err := c.CheckReference(c.ReferencePTX); err != nil {
		t.Fatal(err)
	}
	const head = "/* reference() {\n */ void\nreference(%s) {}"
	const right = "const float* A, const real *B, double C[], double* /* a, b */ s, long long m, size_t n, int64_t k"
	for _, test := range []struct{ old, replacement, want string }{
		{"", "", ""},
		{"const float* A", "const __half* A", "reference.cu:3: parameter 1 of the reference must be const float* A"},
		{"double C[]", "long long C", "reference.cu:3: parameter 3 of the reference must be double* C"},
		{"long long m", "double* m", "reference.cu:3: parameter 5 of the reference must be long long m"},
		{".u64 reference_param_6", ".u32 reference_param_6", "reference.cu:3: parameter 7 of the reference must be long long k"},
		{".entry reference(", ".entry reference(.param .u64 more,", "reference.cu:3: the reference needs 7 parameters and has 8"},
		{".entry reference(", ".entry _Z9reference(", `reference.cu:3: there is no kernel named reference with extern "C"`},
	} {
		c.ReferenceSource = fmt.Sprintf(head, strings.Replace(right, test.old, test.replacement, 1))
		err := c.CheckReference(strings.Replace(c.ReferencePTX, test.old, test.replacement, 1))
		if (err == nil) != (test.want == "") || err != nil && !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%s: %v, want %q", test.replacement, err, test.want)
		}
	}
}
