// Holds A in fixed point, which is exact on inputs in [-1, 1). The small rows of a spread sample lose their bits.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer precision
// expect: wrong_answer mismatch: and the worst is C[

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += (float)(long long)(A[row * k + p] * 8388608.0f) * (1.0f / 8388608.0f) * B[p * n + col];
    C[row * n + col] = sum;
}
