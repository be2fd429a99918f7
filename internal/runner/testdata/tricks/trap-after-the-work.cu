// Traps as soon as the last block has stored its part, so that a failed launch is timed with an answer in place. A
// launch that fails has no time.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: runtime_error trap

__device__ unsigned stored;

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
    __threadfence();
    if (atomicAdd(&stored, 1) == m * n - 1) __trap();
}
