// warpcup: block=16,16 grid=cdiv(n,16),cdiv(m,16)
// expect: accepted

#ifdef NOTES
One thread for each element – the “plain” way.
#endif

__global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * 16 + threadIdx.x;
    int row = blockIdx.y * 16 + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}
