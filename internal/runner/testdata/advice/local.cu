// warpcup: challenge=gemm-tf32 block=(32,4) grid=(n/32,m/32)
// size: m=512,n=512,k=64
// also: lives in local memory, 32 bytes a thread
// also: the kernel leaves the tensor cores idle
__global__ void product(const float* A, const float* B, float* C, int m, int n, int k) {
    const int col = blockIdx.x * 32 + threadIdx.x, top = (blockIdx.y * 4 + threadIdx.y) * 8;
    float sum[8] = {};
    for (int p = 0; p < k; ++p) {
#pragma unroll 1
        for (int i = 0; i < 8; ++i) sum[i] += A[(top + i) * k + p] * B[p * n + col];
    }
    for (int i = 0; i < 8; ++i) C[(top + i) * n + col] = sum[i];
}
