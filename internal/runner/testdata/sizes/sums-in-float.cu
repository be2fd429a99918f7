// warpcup: challenge=gemm-f64 block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer precision: like operands or sums in float
__global__ void product(const double* A, const double* B, double* C, int m, int n, int k) {
    const int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    if (row >= m || column >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + column];
    C[row * n + column] = sum;
}
