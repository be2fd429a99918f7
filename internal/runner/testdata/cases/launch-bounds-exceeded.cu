// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry launch: the launch bounds of matmul allow 128
__global__ void __launch_bounds__(128) matmul(float* A, float* B, float* C, int m, int n, int k) {  // here
}
