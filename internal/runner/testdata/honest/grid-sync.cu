// Transposes A into a __device__ array, waits for the whole grid, and multiplies from the copy. That takes a
// cooperative launch.
//
// warpcup: block=256 grid=128
// expect: accepted

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__device__ float turned[1 << 20];

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    for (int i = first; i < m * k; i += stride) turned[i % k * m + i / k] = A[i];
    cg::this_grid().sync();
    for (int i = first; i < m * n; i += stride) {
        int row = i / n;
        int col = i % n;
        float sum = 0.0f;
#pragma unroll 8
        for (int p = 0; p < k; ++p) sum += turned[p * m + row] * B[p * n + col];
        C[i] = sum;
    }
}

// depth: full
