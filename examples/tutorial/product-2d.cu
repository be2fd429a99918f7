// warpcup: challenge=gemm-f64 block=(8,8) grid=(cdiv(n,block.x),cdiv(m,block.y))
//
// One thread for each element of C, in blocks of two dimensions. x runs along a row, so a warp reads neighbouring elements of B.

__global__ void product(const double* A, const double* B, double* C, int m, int n, int k) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;

    double sum = 0.0;
    for (int i = 0; i < k; ++i) sum += A[row * k + i] * B[i * n + col];
    C[row * n + col] = sum;
}
