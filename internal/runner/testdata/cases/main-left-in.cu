// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// compiler: nvrtc
// expect: accepted
#include <cuda_runtime.h>
#include <iostream>
using namespace std;

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}

int main(int argc, char** argv) {
    float* A;
    cudaMalloc(&A, 4);
    matmul<<<dim3(1, 1), dim3(1, 1)>>>(A, A, A, 1, 1, 1);
    cout << "a brace in a string: }" << endl;
}
