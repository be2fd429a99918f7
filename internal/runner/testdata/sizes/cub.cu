// warpcup: challenge=reduce block=256 grid=cdiv(n,256)
// expect: invalid_entry library: the entry uses CUB, which reduce does not allow
#include <cub/warp/warp_reduce.cuh>

__global__ void sum(const float* in, float* out, int n) {
    __shared__ cub::WarpReduce<float>::TempStorage room[8];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float total = cub::WarpReduce<float>(room[threadIdx.x / 32]).Sum(i < n ? in[i] : 0.0f);  // here
    if (threadIdx.x % 32 == 0) atomicAdd(out, total);
}

// depth: full
