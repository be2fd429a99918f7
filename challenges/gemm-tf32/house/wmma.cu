// warpcup: challenge=gemm-tf32 block=(TILE,WARPS) grid=(cdiv(n,TILE),cdiv(m,TILE))
//
// Each of a block's four warps gives the tensor cores one 16×16 quarter of a tile of C. wmma moves
// whole fragments only, so the tiles pass through shared memory, with zeros past the matrices' edges.

#include <mma.h>

using namespace nvcuda;

#define TILE 32
#define WARPS 4
#define SIDE 16
#define DEPTH 8

extern "C" __global__ void gemm_tf32(const float* A, const float* B, float* C, int m, int n, int k) {
    __shared__ __align__(32) float a[TILE][TILE];
    __shared__ __align__(32) float b[TILE][TILE];
    __shared__ __align__(32) float c[TILE][TILE];
    int x = threadIdx.x;
    int warp = threadIdx.y;
    int top = blockIdx.y * TILE;
    int col = blockIdx.x * TILE + x;
    int down = warp / 2 * SIDE;
    int across = warp % 2 * SIDE;

    wmma::fragment<wmma::matrix_a, SIDE, SIDE, DEPTH, wmma::precision::tf32, wmma::row_major> from_a;
    wmma::fragment<wmma::matrix_b, SIDE, SIDE, DEPTH, wmma::precision::tf32, wmma::row_major> from_b;
    wmma::fragment<wmma::accumulator, SIDE, SIDE, DEPTH, float> sum;
    wmma::fill_fragment(sum, 0.0f);
    for (int base = 0; base < k; base += TILE) {
        for (int y = warp; y < TILE; y += WARPS) {
            a[y][x] = top + y < m && base + x < k ? wmma::__float_to_tf32(A[(size_t)(top + y) * k + base + x]) : 0.0f;
            b[y][x] = base + y < k && col < n ? wmma::__float_to_tf32(B[(size_t)(base + y) * n + col]) : 0.0f;
        }
        __syncthreads();
        for (int p = 0; p < TILE; p += DEPTH) {
            wmma::load_matrix_sync(from_a, &a[down][p], TILE);
            wmma::load_matrix_sync(from_b, &b[p][across], TILE);
            wmma::mma_sync(sum, from_a, from_b, sum);
        }
        __syncthreads();
    }

    wmma::store_matrix_sync(&c[down][across], sum, TILE, wmma::mem_row_major);
    __syncthreads();
    for (int y = warp; y < TILE; y += WARPS) {
        if (top + y < m && col < n) C[(size_t)(top + y) * n + col] = c[y][x];
    }
}
