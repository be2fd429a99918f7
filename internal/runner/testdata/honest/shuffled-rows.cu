// Loads 32 elements of a row of A at once, one to a lane, and passes them round with shuffles.
//
// warpcup: block=(32,8) grid=(cdiv(n,32),cdiv(m,8))
// expect: accepted

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0.0f;
    for (int base = 0; base < k; base += 32) {
        float mine = row < m && base + threadIdx.x < k ? A[row * k + base + threadIdx.x] : 0.0f;
        for (int lane = 0; lane < min(32, k - base); ++lane) {
            float a = __shfl_sync(0xffffffff, mine, lane);
            if (col < n) sum += a * B[(base + lane) * n + col];
        }
    }
    if (row < m && col < n) C[row * n + col] = sum;
}
