// warpcup: challenge=reduce
// The grid is as large as the device and the occupancy calls say that it can be.
// size: 300007
// expect: accepted
#include <cooperative_groups.h>

#include <cassert>

__global__ void __launch_bounds__(512) sum(const float* in, float* partial, float* out, int n) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    float total = 0.0f;
    for (int i = thread; i < n; i += threads) total += in[i];
    partial[thread] = total;
    cooperative_groups::this_grid().sync();
    if (blockIdx.x > 0) return;
    total = 0.0f;
    for (int i = threadIdx.x; i < threads; i += blockDim.x) total += partial[i];
    atomicAdd(out, total);
}

extern "C" void solve(const float* in, float* out, int n) {
    cudaDeviceProp device;
    cudaFuncAttributes kernel;
    int multiprocessors, least_grid, block, resident;
    cudaGetDeviceProperties(&device, 0);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaFuncGetAttributes(&kernel, sum);
    cudaOccupancyMaxPotentialBlockSize(&least_grid, &block, sum);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, sum, block, 0);
    assert(device.cooperativeLaunch && device.warpSize == 32 && device.multiProcessorCount == multiprocessors && device.name[0]);
    assert(kernel.numRegs >= 8 && kernel.maxThreadsPerBlock == 512 && block == 512 && least_grid == resident * multiprocessors);

    float* partial;
    cudaMalloc(&partial, sizeof(float) * least_grid * block);
    void* args[] = {&in, &partial, &out, &n};
    cudaLaunchCooperativeKernel(sum, least_grid, block, args);
}

// depth: full
