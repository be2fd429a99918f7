// Adds positive and negative terms apart and subtracts at the end: the order with the most cancellation, which a
// tolerance relative to the answer would reject.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float gains = 0.0f;
    float losses = 0.0f;
    for (int p = 0; p < k; ++p) {
        float term = A[row * k + p] * B[p * n + col];
        gains += fmaxf(term, 0.0f);
        losses += fmaxf(-term, 0.0f);
    }
    C[row * n + col] = gains - losses;
}
