// warpcup: challenge=gemm
// expect: invalid_entry signature: points to double, and A holds float; it fits the challenge gemm-f64
typedef double real;

extern "C" void solve(const real* A, const real* B, real* C, int M, int N, int K) {}  // here

// depth: full
