// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// compiler: nvcc
// expect: accepted
#include <cublas_v2.h>
#include <windows.h>

#include "common/timer.h"

void fill(float* values) {
    values[0] = 1.0f;
}

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}

int main() {
    cublasHandle_t handle;
    Timer timer;
}
