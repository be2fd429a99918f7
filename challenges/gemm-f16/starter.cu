// warpcup: challenge=gemm-f16 block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
//
// C = A·B, where A is m×k, B is k×n and C is m×n, all row-major.
// Make it right, then move the products to the tensor cores with <mma.h>.

#include <cuda_fp16.h>

extern "C" __global__ void gemm_f16(const half* A, const half* B, half* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;

    float sum = 0.0f;
    // Add up the products of A's row and B's column here.
    C[row * n + col] = __float2half(sum);
}
