// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// size: 4096
// stand-in: time_limit: one launch ran longer than the limit of 1s
// expect: time_limit time_limit: thread (15, 15, 0) of block (255, 255, 0) is still in this loop
extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int step = row + col == m + n - 2 ? k - m : 1;
    float sum = 0.0f;
    for (int p = 0; p < k; p += step) sum += A[row * k + p] * B[p * n + col];  // here
    C[row * n + col] = sum;
}

// depth: full
