// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry signature: parameter 4 of matmul is not a 32- or 64-bit integer
__global__ void matmul(float* A, float* B, float* C, const int& m, int n, int k) {}  // here
