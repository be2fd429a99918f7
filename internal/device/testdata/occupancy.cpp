// Prints what CUDA's own calculator makes of some kernels on some GPUs, one case to a line.
#include <cuda_occupancy.h>

#include <cstdio>
#include <initializer_list>

int main() {
    const struct { int major, minor, threads, blocks, shared, reserved; } gpus[] = {
        {7, 5, 1024, 16, 65536, 0}, {8, 6, 1536, 16, 102400, 1024}, {9, 0, 2048, 32, 233472, 1024},
    };
    for (auto g : gpus) {
        cudaOccDeviceProp device;
        device.computeMajor = g.major, device.computeMinor = g.minor, device.numSms = 1, device.warpSize = 32;
        device.maxThreadsPerBlock = 1024, device.maxThreadsPerMultiprocessor = g.threads;
        device.regsPerBlock = device.regsPerMultiprocessor = 65536;
        device.sharedMemPerBlock = 49152, device.sharedMemPerMultiprocessor = g.shared;
        device.sharedMemPerBlockOptin = g.shared - g.reserved, device.reservedSharedMemPerBlock = g.reserved;
        for (int registers : {8, 32, 33, 48, 60, 72, 100, 168, 255}) {
            for (int shared : {0, 3000, 8200, 20000, 49152}) {
                for (int bound : {1024, 500, 96}) {
                    cudaOccFuncAttributes kernel;
                    kernel.maxThreadsPerBlock = bound, kernel.numRegs = registers, kernel.sharedSizeBytes = shared;
                    const cudaOccDeviceState state;
                    cudaOccResult of96;
                    int grid, fullest;
                    if (cudaOccMaxPotentialOccupancyBlockSize(&grid, &fullest, &device, &kernel, &state, size_t(0)) ||
                        cudaOccMaxActiveBlocksPerMultiprocessor(&of96, &device, &kernel, &state, 96, 0)) return 1;
                    printf("%d %d %d %d %d %d %d %d %d %d\n", g.major, g.threads, g.blocks, g.shared, g.reserved, registers, shared, bound,
                           fullest, of96.activeBlocksPerMultiprocessor);
                }
            }
        }
    }
}
