// warpcup: challenge=gemm
// In LeetGPU's form, whose inner size is N: a memset, a template, a packed struct, and more than 48 KiB of shared memory.
// size: m=33,n=17,k=130
// expect: accepted
// output: 3 slices
#include <cuda_runtime.h>
#include <stdio.h>

#pragma pack(push, 1)
struct Product {
    char slices;
    const float *A, *B;
    float* C;
    int rows, inner, columns;
};
#pragma pack(pop)

template <int SLICE> __global__ void partial(Product p) {
    extern __shared__ float room[];
    float* line = room + 15000;
    const int row = blockIdx.y, first = blockIdx.z * SLICE, count = min(SLICE, p.inner - first);
    for (int i = threadIdx.x; i < count; i += blockDim.x) line[i] = p.A[row * p.inner + first + i];
    __syncthreads();
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= p.columns) return;
    float sum = 0.0f;
    for (int i = 0; i < count; ++i) sum += line[i] * p.B[(first + i) * p.columns + column];
    atomicAdd(&p.C[row * p.columns + column], sum);
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    const Product p = {(char)((N + 63) / 64), A, B, C, M, N, K};
    printf("%d slices\n", p.slices);
    cudaMemset(C, 0, sizeof(float) * M * K);
    cudaFuncSetAttribute(partial<64>, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10);
    cudaFuncSetAttribute(partial<64>, cudaFuncAttributePreferredSharedMemoryCarveout, 100);
    partial<64><<<dim3((K + 31) / 32, M, p.slices), 32, 64 << 10>>>(p);
    cudaDeviceSynchronize();
}

int main() { return does_not_compile; }

// depth: full
