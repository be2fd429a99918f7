// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// size: 48
// expect: accepted
__global__ void square(const float* A, const float* B, float* C, unsigned n) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0.0f;
    for (int p = 0; p < n; ++p) sum += A[row * n + p] * B[p * n + col];
    C[row * n + col] = sum;
}
