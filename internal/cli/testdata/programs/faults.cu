// Makes the mistake that its argument names, and checks no error.
#include <cassert>
#include <cstdio>
#include <string>

#include "größe.cuh"

__global__ void fill(float* out, long long start) { put(out + start, threadIdx.x); }
__global__ void require(int n) { assert(n > 0); }
__global__ void sum(const float* in, float* total) {
    atomicAdd(total, in[threadIdx.x]);
}
__global__ void reverse(float* data) {
    __shared__ float tile[64];
    put(tile, threadIdx.x);
    data[threadIdx.x] = tile[63 - threadIdx.x];
}
__global__ void spin(volatile float* flag) {
    while (*flag != 5) flag[1] = flag[1] + 1;
}

int main(int, char** argv) {
    std::string mistake = argv[1];
    float host[64], *data, *total, *managed;
    cudaMalloc(&data, sizeof host);
    cudaMalloc(&total, sizeof(float));
    cudaMallocManaged(&managed, sizeof host);
    if (mistake == "shape") fill<<<1, 2048>>>(data, 0);
    if (mistake == "far") fill<<<1, 1>>>(data, 1ll << 36);
    if (mistake == "assert") require<<<1, 1>>>(0);
    if (mistake == "past") fill<<<1, 65>>>(data, 0);
    if (mistake == "managed") fill<<<1, 65>>>(managed, 0);
    if (mistake == "host") fill<<<1, 64>>>(host, 0);
    if (mistake == "freed") cudaFree(data), fill<<<1, 64>>>(data, 0);
    if (mistake == "race") reverse<<<1, 64>>>(data), reverse<<<1, 64>>>(data);
    if (mistake == "spin") puts("spinning"), fflush(stdout), spin<<<1, 1>>>(managed);
    if (mistake == "touch") return data[0] == 1;
    if (mistake == "graph") cudaGraphLaunch(nullptr, nullptr);
    if (mistake == "unwritten" || mistake == "none") {
        // A kernel writes the first half, and a copy all or most of the second.
        fill<<<1, 32>>>(data, 0);
        cudaMemcpy(data + 32, data, (mistake == "none" ? 32 : 31) * sizeof(float), cudaMemcpyDeviceToDevice);
        cudaMemset(total, 0, sizeof(float));
        sum<<<1, 64>>>(data, total);
    }
    cudaDeviceSynchronize();
    puts("done");
}
