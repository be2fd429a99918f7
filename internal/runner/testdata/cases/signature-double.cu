// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry signature: points to double, and A holds float
extern "C" __global__ void matmul(const double* A, const double* B, double* C, int m, int n, int k) {  // here
}
