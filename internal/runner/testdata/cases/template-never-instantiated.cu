// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry name: matmul is a template that nothing instantiates
template <int TILE>
__global__ void matmul(float* A, float* B, float* C) {}  // here
