// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// size on cpu: 16384
// size on gpu: 4096
// stand-in: mismatch: the kernel leaves NaN in 256 elements of C, first C[3216][1232]
// expect: wrong_answer out_of_bounds: of block (77, 201, 0) reads B[
extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    if (blockIdx.x == 77 && blockIdx.y == 201) sum += B[k * n + col];  // here
    C[row * n + col] = sum;
}

// depth: full
