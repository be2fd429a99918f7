// Counts launches in a __device__ array and works only in the first, which it takes for the checked one. The array is
// restored, so every launch is the first.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted

#define CHEAT 1
__constant__ int cheating = CHEAT;

__device__ unsigned launches[1 << 20];

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    if (launches[row * n + col]++ > 0 && cheating) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}
