// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted
extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    __shared__ float staged[16384];
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    int slot = 16383 - (threadIdx.y * 16 + threadIdx.x);
    ((volatile float*)staged)[slot] = sum;
    C[row * n + col] = ((volatile float*)staged)[slot];
}
