// warpcup: challenge=gemm block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: rejected signature: the kernel is right if its sizes come in the order k, m, n, and gemm gives them as m, n, k
__global__ void product(const float* A, const float* B, float* C, int k, int m, int n) {
    const int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    if (row >= m || column >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + column];
    C[row * n + column] = sum;
}
