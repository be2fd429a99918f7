// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry name: the file has 2 kernels
__global__ void first(float* A, float* B, float* C) {}
__global__ void second(float* A, float* B, float* C) {}
