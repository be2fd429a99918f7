// Deals the terms out to four sums.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sums[4] = {};
    for (int base = 0; base < k; base += 4) {
        for (int i = 0; i < 4; ++i) {
            if (base + i < k) sums[i] += A[row * k + base + i] * B[(base + i) * n + col];
        }
    }
    C[row * n + col] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
}
