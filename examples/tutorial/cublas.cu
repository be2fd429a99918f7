// C = A·B for n×n matrices of floats in cuBLAS. It prints one element, and then the time.
// Usage: cublas N [tensor]
#include <cublas_v2.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int argc, char** argv) {
    const size_t n = argc > 1 ? atoi(argv[1]) : 1024;
    if (n < 2) return printf("usage: cublas N [tensor]\n"), 2;

    // cuBLAS is column-major: the element in row i and column j lies at i + j·n.
    std::vector<float> host(n * n);
    for (size_t j = 0; j < n; ++j) host[1 + j * n] = 1.0f;
    float *A, *B, *C;
    for (float** buffer : {&A, &B, &C}) {
        if (cudaError_t error = cudaMalloc(buffer, n * n * sizeof(float))) return printf("%s\n", cudaGetErrorString(error)), 1;
    }
    // Row 1 of A and of B is all ones, so row 1 of C is too.
    cudaMemcpy(A, host.data(), n * n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(B, A, n * n * sizeof(float), cudaMemcpyDeviceToDevice);

    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSetMathMode(handle, argc > 2 ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH);
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    // The first call loads cuBLAS's kernels, so it is the second that counts.
    const float one = 1.0f, zero = 0.0f;
    for (int call = 0; call < 2; ++call) {
        cudaEventRecord(start);
        if (cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, A, n, B, n, &zero, C, n)) return printf("cublasSgemm failed\n"), 1;
        cudaEventRecord(end);
    }

    float element, milliseconds;
    cudaMemcpy(&element, C + 1 + (n - 1) * n, sizeof element, cudaMemcpyDeviceToHost);
    cudaEventElapsedTime(&milliseconds, start, end);
    printf("the last element of row one is %g\n%f ms\n", element, milliseconds);
    return element != 1.0f;
}
