// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry name: if it is a template, instantiate it
template <int TILE>
__global__ void matmul(float* A, float* B, float* C) {}  // here
