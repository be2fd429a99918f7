// warpcup: challenge=gemm block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry signature: it fits the challenge gemm-f64
__global__ void product(const double* A, const double* B, double* C, int m, int n, int k) {}  // here
