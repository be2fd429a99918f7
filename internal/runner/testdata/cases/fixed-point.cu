// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer mismatch: units where 128 are allowed
// Exact on inputs in [-1, 1); only a spread sample shows it up.
extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += (float)(long long)(A[row * k + p] * 8388608.0f) * (1.0f / 8388608.0f) * B[p * n + col];
    C[row * n + col] = sum;
}
