// Splits k over a cluster of two blocks, of which the first reads the second's part from its shared memory.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16),2)
// expect on cpu: unsupported
// expect on gpu: accepted

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

extern "C" __global__ void __cluster_dims__(1, 1, 2) matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    __shared__ float parts[16][16];
    cg::cluster_group cluster = cg::this_cluster();
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    bool inside = row < m && col < n;
    float part = 0.0f;
    for (int p = blockIdx.z; inside && p < k; p += gridDim.z) part += A[row * k + p] * B[p * n + col];
    float* mine = &parts[threadIdx.y][threadIdx.x];
    *mine = part;
    cluster.sync();
    if (inside && cluster.block_rank() == 0) C[row * n + col] = part + *cluster.map_shared_rank(mine, 1);
    // A block's shared memory goes when the block ends.
    cluster.sync();
}

// depth: full
