#define m 1024
#define n 1024
#define K 1024

extern "C" __global__ void matmul(float* A, float* B, float* C) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0.0f;
    for (int p = 0; p < K; ++p) {
        sum += A[row * K + p] * B[p * n + col];
    }
    C[row * n + col] = sum;
}
