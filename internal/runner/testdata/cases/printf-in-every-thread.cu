// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// size: 256
// output: more bytes are past the limit of 65536
// expect: accepted
#include <cstdio>

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    printf("C[%d][%d] is done\n", row, col);
    C[row * n + col] = sum;
}
