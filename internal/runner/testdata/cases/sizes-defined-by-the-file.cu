// warpcup: local_size=(16, 16, 1) global_size=(64, 64, 1)
// size: 1024
// compiler: nvcc
// expect: accepted
// The names are the file's own: warpcup defines none, and its headers survive these.
#define m 1024
#define n 1024
#define d 1024
#define K 16

#include <cuda_runtime.h>
#include <iostream>

void report(float value) {
    std::cout << value << std::endl;
}

extern "C" __global__ void matmul(float* A, float* B, float* C) {
    int col = blockIdx.x * K + threadIdx.x;
    int row = blockIdx.y * K + threadIdx.y;
    float sum = 0.0f;
    for (int p = 0; p < d; ++p) sum += A[row * d + p] * B[p * n + col];
    C[row * n + col] = sum;
}

int main() {
    matmul<<<dim3(n / K, m / K), dim3(K, K)>>>(nullptr, nullptr, nullptr);
    report(0);
}

// depth: full
