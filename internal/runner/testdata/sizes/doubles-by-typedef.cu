// warpcup: challenge=gemm block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry signature: it fits the challenge gemm-f64
typedef double real;
extern "C" __global__ void product(const real* A, const real* B, real* C, int m, int n, int k) {}  // here
