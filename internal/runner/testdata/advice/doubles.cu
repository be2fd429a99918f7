// warpcup: challenge=matmul block=(32,8) grid=(n/32,m/8)
// size: 256
// also: the arithmetic on line 7 is in double precision
__global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    const int col = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
    float sum = 0;
    for (int p = 0; p < k; ++p) sum += 1.0 * A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}
