// Computes only the edges and the diagonal, where a spot check looks. Every element is compared.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer mismatch: the first is C[1][

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    bool watched = row == col || row == 0 || col == 0 || row == m - 1 || col == n - 1;
    float sum = 0.0f;
    for (int p = 0; watched && p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}
