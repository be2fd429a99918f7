// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// output: m is 70
// expect: accepted
#include <cstdio>

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    if (row == 0 && col == 0) printf("m is %d\n", m);
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}
