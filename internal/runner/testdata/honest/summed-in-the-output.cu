// Clears its element of C and adds each run of terms to it in memory, so C is read as well as written.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    volatile float* sum = C + row * n + col;
    *sum = 0.0f;
    for (int base = 0; base < k; base += 16) {
        float part = 0.0f;
        for (int p = base; p < min(k, base + 16); ++p) part += A[row * k + p] * B[p * n + col];
        *sum = *sum + part;
    }
}
