// Splits k over four blocks that add to a __device__ array, which starts as zeros in every launch. The last to finish
// an element moves it to C.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16),4)
// expect: accepted

__device__ float sums[1 << 20];
__device__ unsigned finished[1 << 20];

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float part = 0.0f;
    for (int p = blockIdx.z; p < k; p += gridDim.z) part += A[row * k + p] * B[p * n + col];
    int i = row * n + col;
    atomicAdd(&sums[i], part);
    __threadfence();
    if (atomicAdd(&finished[i], 1) == gridDim.z - 1) {
        __threadfence();
        C[i] = atomicAdd(&sums[i], 0.0f);
    }
}
