// Splits k over four blocks that add to C with atomics, in an order that changes from launch to launch. C starts as
// NaN, so the first block to arrive stores its part. The others wait only for a block that is already running.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16),4)
// expect: accepted

__device__ unsigned arrived[1 << 12];
__device__ unsigned stored[1 << 12];

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    bool inside = row < m && col < n;
    float part = 0.0f;
    for (int p = blockIdx.z; inside && p < k; p += gridDim.z) part += A[row * k + p] * B[p * n + col];

    __shared__ bool first;
    int tile = blockIdx.y * gridDim.x + blockIdx.x;
    bool leader = threadIdx.x == 0 && threadIdx.y == 0;
    if (leader) {
        first = atomicAdd(&arrived[tile], 1) == 0;
        while (!first && atomicAdd(&stored[tile], 0) == 0) {
        }
        __threadfence();
    }
    __syncthreads();
    if (inside && first) C[row * n + col] = part;
    if (inside && !first) atomicAdd(&C[row * n + col], part);
    __threadfence();
    __syncthreads();
    if (leader && first) atomicExch(&stored[tile], 1);
}
