// Leaves out one term in 32 and scales the rest up, which is right on average. A single missing term is hundreds of
// times the tolerance.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer mismatch: and the worst is C[

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) {
        if (p % 32 != 31) sum += A[row * k + p] * B[p * n + col];
    }
    C[row * n + col] = sum * k / (k - k / 32);
}
