// warpcup: block=16,16 grid=cdiv(n,16),cdiv(m,16)
// expect: compile_error file: the typographic quote “

extern “C” __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {} // here
