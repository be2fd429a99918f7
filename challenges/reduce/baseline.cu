#include <cub/device/device_reduce.cuh>

extern "C" void solve(const float* in, float* out, int n) {
    // With no scratch, CUB only says how much it needs.
    void* scratch = nullptr;
    size_t bytes = 0;
    cub::DeviceReduce::Sum(scratch, bytes, in, out, n);
    cudaMalloc(&scratch, bytes);
    cub::DeviceReduce::Sum(scratch, bytes, in, out, n);
    cudaFree(scratch);
}
