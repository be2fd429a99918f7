// warpcup: challenge=gemm-f64 block=128 grid=(cdiv(n,TILE),cdiv(m,TILE))
//
// The tile stays TILE×TILE, and a block of any shape covers it: each thread takes
// one element, and then steps on by the number of threads in the block.

#define TILE 32

__global__ void product(const double* A, const double* B, double* C, int m, int n, int k) {
    __shared__ double a[TILE][TILE];
    __shared__ double b[TILE][TILE];
    __shared__ double c[TILE][TILE];
    const int first = threadIdx.y * blockDim.x + threadIdx.x;
    const int threads = blockDim.x * blockDim.y;
    const int left = blockIdx.x * TILE;
    const int top = blockIdx.y * TILE;

    for (int e = first; e < TILE * TILE; e += threads) c[e / TILE][e % TILE] = 0.0;
    for (int base = 0; base < k; base += TILE) {
        for (int e = first; e < TILE * TILE; e += threads) {
            const int y = e / TILE, x = e % TILE;
            a[y][x] = top + y < m && base + x < k ? A[(top + y) * k + base + x] : 0.0;
            b[y][x] = left + x < n && base + y < k ? B[(base + y) * n + left + x] : 0.0;
        }
        __syncthreads();
        for (int e = first; e < TILE * TILE; e += threads) {
            const int y = e / TILE, x = e % TILE;
            double sum = c[y][x];
            for (int i = 0; i < TILE; ++i) sum += a[y][i] * b[i][x];
            c[y][x] = sum;
        }
        __syncthreads();
    }
    for (int e = first; e < TILE * TILE; e += threads) {
        const int y = e / TILE, x = e % TILE;
        if (top + y < m && left + x < n) C[(top + y) * n + left + x] = c[y][x];
    }
}
