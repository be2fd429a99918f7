// warpcup: challenge=gemm-f64 block=(32,4) grid=(cdiv(n,block.x),cdiv(m,block.y))
//
// product-2d.cu under the line that warpcup tune printed for it on an H100.

__global__ void product(const double* A, const double* B, double* C, int m, int n, int k) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;

    double sum = 0.0;
    for (int i = 0; i < k; ++i) sum += A[row * k + i] * B[i * n + col];
    C[row * n + col] = sum;
}
