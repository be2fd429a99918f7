// warpcup: challenge=matmul block=(BN/TN,BM/TM) grid=(cdiv(n,BN),cdiv(m,BM))
//
// A product with five constants to tune: a block makes BM×BN elements of C, a thread TM×TN, in steps of BK along k.

#define BM 64
#define BN 64
#define BK 16
#define TM 4
#define TN 4
#define THREADS (BM / TM * (BN / TN))

extern "C" __global__ void __launch_bounds__(THREADS) matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    __shared__ float a[BM][BK + 1];
    __shared__ float b[BK][BN];
    const int first = threadIdx.y * blockDim.x + threadIdx.x;
    const int top = blockIdx.y * BM;
    const int left = blockIdx.x * BN;

    float sum[TM][TN] = {};
    for (int base = 0; base < k; base += BK) {
        for (int e = first; e < BM * BK; e += THREADS) {
            const int y = e / BK, x = e % BK;
            a[y][x] = top + y < m && base + x < k ? A[(top + y) * k + base + x] : 0.0f;
        }
        for (int e = first; e < BK * BN; e += THREADS) {
            const int y = e / BN, x = e % BN;
            b[y][x] = left + x < n && base + y < k ? B[(base + y) * n + left + x] : 0.0f;
        }
        __syncthreads();
#pragma unroll 4
        for (int p = 0; p < BK; ++p) {
            for (int i = 0; i < TM; ++i) {
                for (int j = 0; j < TN; ++j) sum[i][j] += a[threadIdx.y * TM + i][p] * b[p][j * (BN / TN) + threadIdx.x];
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < TM; ++i) {
        for (int j = 0; j < TN; ++j) {
            const int row = top + threadIdx.y * TM + i, col = left + j * (BN / TN) + threadIdx.x;
            if (row < m && col < n) C[row * n + col] = sum[i][j];
        }
    }
}
