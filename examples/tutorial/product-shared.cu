// warpcup: challenge=gemm-f64 block=(TILE,TILE) grid=(cdiv(n,TILE),cdiv(m,TILE))
//
// A block copies a tile of A and one of B into shared memory, where each value serves TILE threads.
// Every thread copies one element of each tile, so the block must have the tile's shape.

#define TILE 32

__global__ void product(const double* A, const double* B, double* C, int m, int n, int k) {
    __shared__ double a[TILE][TILE];
    __shared__ double b[TILE][TILE];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const int col = blockIdx.x * TILE + x;
    const int row = blockIdx.y * TILE + y;

    double sum = 0.0;
    for (int base = 0; base < k; base += TILE) {
        a[y][x] = row < m && base + x < k ? A[row * k + base + x] : 0.0;
        b[y][x] = col < n && base + y < k ? B[(base + y) * n + col] : 0.0;
        __syncthreads();
        for (int i = 0; i < TILE; ++i) sum += a[y][i] * b[i][x];
        __syncthreads();
    }
    if (row < m && col < n) C[row * n + col] = sum;
}
