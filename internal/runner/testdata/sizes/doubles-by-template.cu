// warpcup: challenge=gemm block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry signature: it fits the challenge gemm-f64
template <typename T> __global__ void product(const T* A, const T* B, T* C, int m, int n, int k) {}
template __global__ void product<double>(const double*, const double*, double*, int, int, int);
