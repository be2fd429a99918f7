// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry signature: parameter 1 of matmul is not a pointer
extern "C" __global__ void matmul(int m, int n, int k, float* A, float* B, float* C) {  // here
}
