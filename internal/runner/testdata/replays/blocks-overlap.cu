// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// size: 4096
// stand-in: unwritten: the kernel never writes 1,044,480 elements of C, first C[0][3841]
// expect: wrong_answer race: sets to another value
extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + blockIdx.x * 15 + threadIdx.x] = sum;  // here
}

// depth: full
