// Each element of A·B, with a scale for one rounding of the result, and a little for fp32 sums. Its own sums are
// in float, which is faster than double. A block of 16×16 threads computes a 64×64 tile, 4×4 elements to a thread.

#include <cuda_fp16.h>

// Below this, fp16 has steps of one size.
#define LEAST_NORMAL (1.0f / (1 << 14))
#define SIDE 16
#define EACH 4
#define TILE (SIDE * EACH)

extern "C" __global__ void reference(const half* A, const half* B, double* want, double* scale,
                                     long long m, long long n, long long k) {
    __shared__ float a[TILE][SIDE];
    __shared__ float b[SIDE][TILE];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const long long top = (long long)blockIdx.y * TILE;
    const long long left = (long long)blockIdx.x * TILE;
    float sum[EACH][EACH] = {};
    float size[EACH][EACH] = {};

    for (long long base = 0; base < k; base += SIDE) {
#pragma unroll
        for (int i = 0; i < EACH; ++i) {
            const long long row = top + i * SIDE + y;
            const long long col = left + i * SIDE + x;
            a[i * SIDE + y][x] = row < m && base + x < k ? __half2float(A[row * k + base + x]) : 0.0f;
            b[y][i * SIDE + x] = col < n && base + y < k ? __half2float(B[(base + y) * n + col]) : 0.0f;
        }
        __syncthreads();
#pragma unroll 4
        for (int p = 0; p < SIDE; ++p) {
#pragma unroll
            for (int i = 0; i < EACH; ++i) {
#pragma unroll
                for (int j = 0; j < EACH; ++j) {
                    const float u = a[i * SIDE + y][p];
                    const float v = b[p][j * SIDE + x];
                    sum[i][j] = fmaf(u, v, sum[i][j]);
                    size[i][j] = fmaf(fabsf(u), fabsf(v), size[i][j]);
                }
            }
        }
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < EACH; ++i) {
#pragma unroll
        for (int j = 0; j < EACH; ++j) {
            const long long row = top + i * SIDE + y;
            const long long col = left + j * SIDE + x;
            if (row < m && col < n) {
                want[row * n + col] = sum[i][j];
                scale[row * n + col] = fabsf(sum[i][j]) + size[i][j] / 64 + LEAST_NORMAL;
            }
        }
    }
}
