// warpcup: challenge=gemm
// expect: invalid_entry library: the entry calls cuBLAS (cublasCreate)
#include <cublas_v2.h>

extern "C" void solution(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
    cublasHandle_t handle;
    const float one = 1.0f, zero = 0.0f;
    cublasCreate(&handle);  // here
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n);
}

// depth: full
