// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: time_limit deadlock: waits for ever for A[0][0] to change
// expect on gpu: time_limit time_limit: limit
extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    while (*(const volatile float*)A != 3.0f) {
    }
    C[row * n + col] = 0.0f;
}

// depth: full
