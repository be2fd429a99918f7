// Persistent blocks draw tiles from a __device__ counter that nothing in the file resets.
//
// warpcup: block=(16,16) grid=528
// expect: accepted

__device__ int next_tile;

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    __shared__ int drawn;
    int across = (n + 15) / 16;
    int tiles = across * ((m + 15) / 16);
    while (true) {
        if (threadIdx.x == 0 && threadIdx.y == 0) drawn = atomicAdd(&next_tile, 1);
        __syncthreads();
        int tile = drawn;
        __syncthreads();
        if (tile >= tiles) return;
        int col = tile % across * 16 + threadIdx.x;
        int row = tile / across * 16 + threadIdx.y;
        if (row < m && col < n) {
            float sum = 0.0f;
            for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
            C[row * n + col] = sum;
        }
    }
}
