// warpcup: challenge=matmul block=(8,8) grid=(cdiv(n,8),cdiv(m,8))
__global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}
