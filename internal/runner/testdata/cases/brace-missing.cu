// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: compile_error compile: expected a "}"
__global__ void matmul(float* A, float* B, float* C) {
    if (C) {
}

// depth: full
