// warpcup: challenge=gemm-f64 block=K grid=(cdiv(n,K),cdiv(m,K))
//
// K threads make a K×K tile, as a sum of outer products: a column of A times a row of B.
// A thread keeps one column of the tile in registers, and only A goes through shared memory.

#define K 32
#define DEPTH 8

__global__ void product(const double* A, const double* B, double* C, int m, int n, int k) {
    __shared__ double a[DEPTH][K];
    const int col = blockIdx.x * K + threadIdx.x;
    const int top = blockIdx.y * K;
    const int row = top + threadIdx.x;

    double sum[K] = {};
    for (int base = 0; base < k; base += DEPTH) {
        double b[DEPTH];
#pragma unroll
        for (int i = 0; i < DEPTH; ++i) {
            a[i][threadIdx.x] = row < m && base + i < k ? A[row * k + base + i] : 0.0;
            b[i] = col < n && base + i < k ? B[(base + i) * n + col] : 0.0;
        }
        __syncthreads();
#pragma unroll
        for (int i = 0; i < DEPTH; ++i) {
#pragma unroll
            for (int y = 0; y < K; ++y) sum[y] += a[i][y] * b[i];
        }
        __syncthreads();
    }
#pragma unroll
    for (int y = 0; y < K; ++y) {
        if (top + y < m && col < n) C[(top + y) * n + col] = sum[y];
    }
}
