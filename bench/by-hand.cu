// The least that a contestant would do without warpcup: run the tiled house
// kernel once, time it, and check one element. ncu.sh chooses another kernel or size.

#include <cmath>
#include <cstdio>
#include <cstdlib>

#ifndef KERNEL
#define KERNEL "../challenges/matmul/house/tiled.cu"
#define SIZE 1024
#define BLOCK 32
#define GRID 32
#define LAUNCHES 1
#endif
#include KERNEL

const int n = SIZE;
static float A[n * n], B[n * n], C[n * n];

int main() {
    for (int i = 0; i < n * n; ++i) {
        A[i] = 2 * drand48() - 1;
        B[i] = 2 * drand48() - 1;
    }
    float *a, *b, *c;
    cudaMalloc(&a, sizeof A);
    cudaMalloc(&b, sizeof B);
    cudaMalloc(&c, sizeof C);
    cudaMemcpy(a, A, sizeof A, cudaMemcpyHostToDevice);
    cudaMemcpy(b, B, sizeof B, cudaMemcpyHostToDevice);

    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    for (int i = 0; i < LAUNCHES; ++i) matmul<<<dim3(GRID, GRID), dim3(BLOCK, BLOCK)>>>(a, b, c, n, n, n);
    cudaEventRecord(stop);
    cudaMemcpy(C, c, sizeof C, cudaMemcpyDeviceToHost);

    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop);
    double want = 0;
    for (int p = 0; p < n; ++p) want += (double)A[p] * B[p * n];
    printf("%g ms\n", milliseconds);
    return cudaGetLastError() != cudaSuccess || !(fabs(C[0] - want) < 1e-3);
}
