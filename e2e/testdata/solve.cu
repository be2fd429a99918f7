#include <cuda_runtime.h>

__global__ void flip(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = -in[i];
    }
}

extern "C" void solve(const float* in, float* out, int n) {
    float* scratch;
    cudaMalloc(&scratch, n * sizeof(float));
    cudaMemcpy(scratch, in, n * sizeof(float), cudaMemcpyDeviceToDevice);
    flip<<<(n + 255) / 256, 256>>>(scratch, out, n);
    cudaDeviceSynchronize();
    cudaFree(scratch);
}
