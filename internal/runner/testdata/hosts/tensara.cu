// warpcup: challenge=gemm
// In Tensara's form: its own names for the buffers, and wide sizes.
// size: m=37,n=5,k=18
// expect: accepted
#include <cuda_runtime.h>

__global__ void product(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
    const size_t row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (size_t i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

extern "C" void solution(const float* input_a, const float* input_b, float* output_c, size_t m, size_t n, size_t k) {
    product<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(input_a, input_b, output_c, m, n, k);
}

// depth: full
