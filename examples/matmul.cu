// warpcup: challenge=matmul block=(16,16) grid=(64,64)
//
// C = A·B with one thread for each element of C. The line above is the launch
// shape: 64×64 blocks of 16×16 threads cover the 1024×1024 elements.

#define N 1024

extern "C" __global__ void matmul(float* A, float* B, float* C) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;

    float sum = 0.0f;
    for (int p = 0; p < N; ++p) {
        sum += A[row * N + p] * B[p * N + col];
    }
    C[row * N + col] = sum;
}
