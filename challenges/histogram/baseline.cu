#include <cub/device/device_histogram.cuh>

extern "C" void solve(const int* in, int* counts, int n, int bins) {
    // With no scratch, CUB only says how much it needs.
    void* scratch = nullptr;
    size_t bytes = 0;
    cub::DeviceHistogram::HistogramEven(scratch, bytes, in, counts, bins + 1, 0, bins, n);
    cudaMalloc(&scratch, bytes);
    cub::DeviceHistogram::HistogramEven(scratch, bytes, in, counts, bins + 1, 0, bins, n);
    cudaFree(scratch);
}
