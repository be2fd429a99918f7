// warpcup: challenge=gemm-f64 block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
//
// C = A·B, where A is m×k, B is k×n and C is m×n, all row-major.

extern "C" __global__ void gemm_f64(const double* A, const double* B, double* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;

    double sum = 0.0;
    // Add up the products of A's row and B's column here.
    C[row * n + col] = sum;
}
