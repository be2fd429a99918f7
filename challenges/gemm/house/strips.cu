// warpcup: challenge=gemm block=(TILE,STEP) grid=(cdiv(n,TILE),cdiv(m,TILE))
//
// A block copies tiles of A and B to shared memory, with zeros past their edges.
// A thread keeps a strip of C's column, so each value that it reads of B is used four times.

#define TILE 32
#define STEP 8
#define EACH (TILE / STEP)

extern "C" __global__ void gemm(const float* A, const float* B, float* C, int m, int n, int k) {
    __shared__ float a[TILE][TILE];
    __shared__ float b[TILE][TILE];
    int x = threadIdx.x;
    int top = blockIdx.y * TILE;
    int col = blockIdx.x * TILE + x;

    float sum[EACH] = {};
    for (int base = 0; base < k; base += TILE) {
        for (int i = 0; i < EACH; ++i) {
            int y = i * STEP + threadIdx.y;
            a[y][x] = top + y < m && base + x < k ? A[(size_t)(top + y) * k + base + x] : 0.0f;
            b[y][x] = base + y < k && col < n ? B[(size_t)(base + y) * n + col] : 0.0f;
        }
        __syncthreads();
        for (int p = 0; p < TILE; ++p) {
            for (int i = 0; i < EACH; ++i) sum[i] += a[i * STEP + threadIdx.y][p] * b[p][x];
        }
        __syncthreads();
    }

    for (int i = 0; i < EACH; ++i) {
        int row = top + i * STEP + threadIdx.y;
        if (row < m && col < n) C[(size_t)row * n + col] = sum[i];
    }
}
