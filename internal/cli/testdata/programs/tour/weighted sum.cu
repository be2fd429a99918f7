#include "../expect.h"
#include "scale.cuh"

// main.cu has variables of these names too.
static __constant__ float weights[2];
static __device__ float total = 100;

static __global__ void weigh(const float* data, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) atomicAdd(&total, data[i] * weights[i % 2]);
}

float weighted_sum(const float* data, int n) {
    float host[2] = {1, -1}, sum = 0;
    OK(cudaMemcpyToSymbol(weights, host, sizeof host));
    weigh<<<1, 64>>>(data, n);
    OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
    return sum;
}
