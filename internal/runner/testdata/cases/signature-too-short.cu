// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry signature: matmul takes 2 parameters; for the challenge matmul, declare it as matmul(const float* A, const float* B, float* C, int m, int n, int k)
extern "C" __global__ void matmul(float* A, float* C) {  // here
}
