// Holds cuBLAS's products to a triple loop. The values are small integers, so every math mode gives them exactly.
#include <cublas_v2.h>

#include <cmath>
#include <vector>

#include "expect.h"

template <typename T, typename Gemm>
void products(cublasHandle_t handle, Gemm gemm) {
    const int m = 5, n = 3, k = 4, ld = 7;
    std::vector<T> a(ld * ld), b(ld * ld), c(ld * ld), got(ld * ld);
    T *A, *B, *C;
    for (T** p : {&A, &B, &C}) OK(cudaMalloc(p, ld * ld * sizeof(T)));
    for (int i = 0; i < ld * ld; ++i) a[i] = i % 5 - 2, b[i] = i % 11 - 4;
    EXPECT(cublasSetMatrix(ld, ld, sizeof(T), a.data(), ld, A, ld) == CUBLAS_STATUS_SUCCESS);
    EXPECT(cublasSetVector(ld * ld, sizeof(T), b.data(), 1, B, 1) == CUBLAS_STATUS_SUCCESS);
    for (int form = 0; form < 8; ++form) {
        bool ta = form & 1, tb = form & 2;
        T alpha = 2, beta = form & 4 ? -3 : 0;
        // With a beta of 0, C is not read.
        for (int i = 0; i < ld * ld; ++i) c[i] = beta == 0 && i % ld < m && i / ld < n ? NAN : i;
        OK(cudaMemcpy(C, c.data(), ld * ld * sizeof(T), cudaMemcpyHostToDevice));
        cublasOperation_t op_a = ta ? CUBLAS_OP_T : CUBLAS_OP_N, op_b = tb ? CUBLAS_OP_C : CUBLAS_OP_N;
        EXPECT(gemm(handle, op_a, op_b, m, n, k, &alpha, A, ld, B, ld, &beta, C, ld) == 0);
        for (int i = 0; i < m; ++i)
            for (int j = 0; j < n; ++j) {
                T sum = 0;
                for (int p = 0; p < k; ++p) sum += a[ta ? p + i * ld : i + p * ld] * b[tb ? j + p * ld : p + j * ld];
                c[i + j * ld] = alpha * sum + (beta == 0 ? 0 : beta * c[i + j * ld]);
            }
        OK(cudaDeviceSynchronize());
        EXPECT(cublasGetMatrix(ld, ld, sizeof(T), C, ld, got.data(), ld) == CUBLAS_STATUS_SUCCESS);
        EXPECT(got == c);
    }
    T one = 1, two = 2, diagonal[3];
    EXPECT(gemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, 0, &one, A, ld, B, ld, &two, C, ld) == CUBLAS_STATUS_SUCCESS);
    EXPECT(gemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 0, n, k, &one, A, ld, B, ld, &two, C, ld) == CUBLAS_STATUS_SUCCESS);
    OK(cudaDeviceSynchronize());
    EXPECT(cublasGetVector(3, sizeof(T), C, ld + 1, diagonal, 1) == CUBLAS_STATUS_SUCCESS);
    EXPECT(diagonal[0] == 2 * c[0] && diagonal[2] == 2 * c[2 * ld + 2]);
    EXPECT(gemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, A, m - 1, B, ld, &one, C, ld) == CUBLAS_STATUS_INVALID_VALUE);
    EXPECT(gemm(nullptr, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, A, ld, B, ld, &one, C, ld) == CUBLAS_STATUS_NOT_INITIALIZED);
}

cublasStatus_t extended(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const float* alpha,
                        const float* a, int lda, const float* b, int ldb, const float* beta, float* c, int ldc) {
    return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, CUDA_R_32F, lda, b, CUDA_R_32F, ldb, beta, c, CUDA_R_32F, ldc,
                        CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
}

int main() {
    cublasHandle_t handle;
    cudaStream_t stream, found;
    cublasMath_t mode;
    EXPECT(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
    products<float>(handle, cublasSgemm);
    products<float>(handle, extended);
    OK(cudaStreamCreate(&stream));
    EXPECT(cublasSetStream(handle, stream) == 0 && cublasGetStream(handle, &found) == 0 && found == stream);
    EXPECT(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH) == 0 && cublasGetMathMode(handle, &mode) == 0);
    EXPECT(mode == CUBLAS_TF32_TENSOR_OP_MATH);
    products<float>(handle, cublasSgemm);
    products<double>(handle, cublasDgemm);
    EXPECT(cublasDestroy(handle) == CUBLAS_STATUS_SUCCESS);
    printf("%s: %s\n", cublasGetStatusName(CUBLAS_STATUS_INVALID_VALUE), cublasGetStatusString(CUBLAS_STATUS_INVALID_VALUE));
}
