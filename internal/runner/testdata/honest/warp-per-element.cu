// Gives each element a warp, which adds its parts with shuffles. The grid is as large as C, and is still one of blocks.
//
// warpcup: block=32 grid=(n,m) transpose_b=true
// expect: accepted

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x;
    int row = blockIdx.y;
    float sum = 0.0f;
    for (int p = threadIdx.x; p < k; p += 32) sum += A[row * k + p] * B[col * k + p];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
    if (threadIdx.x == 0) C[row * n + col] = sum;
}
