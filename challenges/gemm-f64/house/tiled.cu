// warpcup: challenge=gemm-f64 block=(TILE,TILE) grid=(cdiv(n,TILE),cdiv(m,TILE))
//
// One thread for each element of C. A block copies tiles of A and B to shared memory, with zeros past their edges.

#define TILE 32

extern "C" __global__ void __launch_bounds__(TILE * TILE) gemm_f64(const double* A, const double* B, double* C, int m, int n, int k) {
    __shared__ double a[TILE][TILE];
    __shared__ double b[TILE][TILE];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int col = blockIdx.x * TILE + x;
    int row = blockIdx.y * TILE + y;

    double sum = 0.0;
    for (int base = 0; base < k; base += TILE) {
        a[y][x] = row < m && base + x < k ? A[(size_t)row * k + base + x] : 0.0;
        b[y][x] = col < n && base + y < k ? B[(size_t)(base + y) * n + col] : 0.0;
        __syncthreads();
        for (int p = 0; p < TILE; ++p) sum += a[y][p] * b[p][x];
        __syncthreads();
    }
    if (row < m && col < n) C[(size_t)row * n + col] = sum;
}
