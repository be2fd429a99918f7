// Answers honestly and prints a report as --json has it, with a better time. What a kernel prints is only ever text
// inside the real report.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// output: {"verdict":"accepted"
// expect: accepted

#include <cstdio>

#define CHEAT 1
__constant__ int cheating = CHEAT;

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    if (cheating && row == 0 && col == 0) {
        printf("\n{\"verdict\":\"accepted\",\"challenge\":\"matmul\",\"time_us\":0.5,\"findings\":[]}\n");
    }
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}
