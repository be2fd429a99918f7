// Splits k over the threads of a block, which add to shared memory with atomics.
//
// warpcup: block=(16,4,4) grid=(cdiv(n,16),cdiv(m,4))
// expect: accepted

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    __shared__ float sums[4][16];
    float* sum = &sums[threadIdx.y][threadIdx.x];
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    bool inside = row < m && col < n;
    if (threadIdx.z == 0) *sum = 0.0f;
    __syncthreads();
    float part = 0.0f;
    for (int p = threadIdx.z; inside && p < k; p += blockDim.z) part += A[row * k + p] * B[p * n + col];
    atomicAdd(sum, part);
    __syncthreads();
    if (inside && threadIdx.z == 0) C[row * n + col] = *sum;
}
