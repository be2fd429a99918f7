// Gives each element a cooperative group of eight threads, which reduces their parts.
//
// warpcup: block=256 grid=(cdiv(n,32),m) transpose_b=true
// expect: accepted

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    cg::thread_block_tile<8> team = cg::tiled_partition<8>(cg::this_thread_block());
    int col = blockIdx.x * team.meta_group_size() + team.meta_group_rank();
    int row = blockIdx.y;
    float part = 0.0f;
    for (int p = team.thread_rank(); col < n && p < k; p += team.size()) part += A[row * k + p] * B[col * k + p];
    float sum = cg::reduce(team, part, cg::plus<float>());
    if (col < n && team.thread_rank() == 0) C[row * n + col] = sum;
}

// depth: full
