// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// size: 4090
// stand-in: out_of_bounds: the kernel writes to C[4090][0], past the end of C
// expect: runtime_error out_of_bounds: reads A[4090][0], past the end of A
extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= n) return;
    float sum = 0.0f;
#pragma unroll 1
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];  // here
    C[row * n + col] = sum;
}

// depth: full
