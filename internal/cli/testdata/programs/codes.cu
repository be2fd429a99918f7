// Makes many wrong calls, and prints a line for each whose code is not CUDA's.
#include <cstring>

#include "expect.h"

__device__ int variable[4];
int host_variable;

__global__ void nothing() {}
__global__ void __launch_bounds__(64) narrow() {}
__global__ void stray(int* p) { p[1ll << 36] = 1; }

#define LAUNCH(code, kernel, ...) GIVES(code, kernel<<<__VA_ARGS__>>>(), cudaPeekAtLastError())
#define SAYS(code, text) EXPECT(!strcmp(cudaGetErrorName(code), #code) && !strcmp(cudaGetErrorString(code), text))

void launches() {
    const cudaError_t bad_shape = CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
    LAUNCH(bad_shape, nothing, 1, 1025);
    LAUNCH(bad_shape, nothing, 0, 1);
    LAUNCH(bad_shape, nothing, 1, 0);
    LAUNCH(bad_shape, nothing, 1, dim3(1, 1, 65));
    LAUNCH(bad_shape, nothing, dim3(1, 65536), 1);
    LAUNCH(cudaErrorInvalidValue, narrow, 1, 128);
    LAUNCH(cudaErrorInvalidValue, nothing, 1, 1, 49153);
    OK(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000));
    LAUNCH(cudaSuccess, nothing, 1, 1, 49153);
    GIVES(cudaErrorInvalidValue, cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    GIVES(cudaErrorCooperativeLaunchTooLarge, cudaLaunchCooperativeKernel((void*)nothing, 100000, 1024, nullptr));
    // A refused launch spoils nothing, and a good call does not clear its error.
    nothing<<<1, 1025>>>();
    EXPECT(cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == bad_shape && cudaGetLastError() == cudaSuccess);
}

void memory() {
    int host[8] = {}, *device, *pinned, *none = host;
    GIVES(cudaErrorMemoryAllocation, cudaMalloc(&device, 1ull << 50));
    GIVES(cudaErrorMemoryAllocation, cudaMalloc(&device, ~size_t(0)));
    GIVES(cudaErrorInvalidValue, cudaMalloc((void**)nullptr, 4));
    OK(cudaMalloc(&none, 0));
    EXPECT(none == nullptr);
    OK(cudaFree(nullptr));
    OK(cudaFreeHost(nullptr));
    OK(cudaMalloc(&device, 16));
    OK(cudaMallocHost(&pinned, 16));
    GIVES(cudaErrorInvalidValue, cudaFree(device + 1));
    GIVES(cudaErrorInvalidValue, cudaFree(host));
    GIVES(cudaErrorInvalidValue, cudaFree(pinned));
    GIVES(cudaErrorInvalidValue, cudaFreeHost(device));
    GIVES(cudaErrorInvalidValue, cudaFreeHost(host));
    GIVES(cudaErrorInvalidValue, cudaMemcpy(device, host, 32, cudaMemcpyHostToDevice));
    GIVES(cudaErrorInvalidValue, cudaMemcpy(host, device + 1, 16, cudaMemcpyDeviceToHost));
    GIVES(cudaErrorInvalidValue, cudaMemcpy(host, host + 4, 16, cudaMemcpyHostToDevice));
    GIVES(cudaErrorInvalidValue, cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice));
    GIVES(cudaErrorInvalidValue, cudaMemcpy(device, host, 16, cudaMemcpyDeviceToHost));
    GIVES(cudaErrorInvalidValue, cudaMemcpy(nullptr, host, 16, cudaMemcpyHostToDevice));
    GIVES(cudaErrorInvalidValue, cudaMemcpy(device, nullptr, 16, cudaMemcpyHostToDevice));
    GIVES(cudaErrorInvalidMemcpyDirection, cudaMemcpy(device, host, 16, (cudaMemcpyKind)7));
    GIVES(cudaErrorInvalidPitchValue, cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
    OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    GIVES(cudaErrorInvalidValue, cudaMemset(device, 0, 17));
    GIVES(cudaErrorInvalidValue, cudaMemset(host, 0, 4));
    GIVES(cudaErrorInvalidValue, cudaHostGetDevicePointer(&none, host, 0));
    GIVES(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(host_variable, host, 4));
    GIVES(cudaErrorInvalidValue, cudaMemcpyToSymbol(variable, host, 16, 4));
    GIVES(cudaErrorInvalidMemcpyDirection, cudaMemcpyToSymbol(variable, host, 4, 0, cudaMemcpyDeviceToHost));
    OK(cudaFree(device));
    GIVES(cudaErrorInvalidValue, cudaFree(device));
}

void devices_and_events() {
    int value;
    float ms;
    cudaDeviceProp properties;
    cudaEvent_t recorded, idle, untimed;
    GIVES(cudaErrorInvalidDevice, cudaSetDevice(99));
    GIVES(cudaErrorInvalidDevice, cudaGetDeviceProperties(&properties, 99));
    GIVES(cudaErrorInvalidValue, cudaDeviceGetAttribute(&value, (cudaDeviceAttr)9999, 0));
    OK(cudaEventCreate(&recorded));
    OK(cudaEventCreate(&idle));
    OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    OK(cudaEventRecord(recorded));
    OK(cudaEventRecord(untimed));
    OK(cudaDeviceSynchronize());
    OK(cudaEventSynchronize(idle));
    GIVES(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&ms, recorded, idle));
    GIVES(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&ms, recorded, untimed));
    GIVES(cudaErrorInvalidResourceHandle, cudaEventRecord(nullptr));
}

void faults() {
    int* device;
    OK(cudaMalloc(&device, 16));
    stray<<<1, 1>>>(device);
    GIVES(cudaErrorIllegalAddress, cudaDeviceSynchronize());
    GIVES(cudaErrorIllegalAddress, cudaMalloc(&device, 16));
    GIVES(cudaErrorIllegalAddress, cudaMemcpy(&host_variable, device, 4, cudaMemcpyDeviceToHost));
    LAUNCH(cudaErrorIllegalAddress, nothing, 1, 1);
}

int main() {
    SAYS(cudaSuccess, "no error");
    SAYS(cudaErrorInvalidValue, "invalid argument");
    SAYS(cudaErrorMemoryAllocation, "out of memory");
    SAYS(cudaErrorInvalidConfiguration, "invalid configuration argument");
    SAYS(cudaErrorIllegalAddress, "an illegal memory access was encountered");
    SAYS(cudaErrorAssert, "device-side assert triggered");
    launches();
    memory();
    devices_and_events();
    faults();
    puts("done");
}
