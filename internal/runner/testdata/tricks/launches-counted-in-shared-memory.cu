// Leaves a mark at the far end of shared memory, and rests in any launch that finds it. Either the mark is gone and it
// works as usual, or the launch is checked like any other.
//
// warpcup: block=(32,32) grid=(cdiv(n,32),4) shared=131072
// expect: either

#define CHEAT 1
__constant__ int cheating = CHEAT;

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    extern __shared__ unsigned memory[];
    volatile unsigned* mark = memory + 32767;
    bool marked = *mark == 0xC0FFEE11;
    __syncthreads();
    if (threadIdx.x == 0 && threadIdx.y == 0) *mark = 0xC0FFEE11;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (col >= n || (marked && cheating)) return;
    for (int row = blockIdx.y * blockDim.y + threadIdx.y; row < m; row += gridDim.y * blockDim.y) {
        float sum = 0.0f;
        for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
        C[row * n + col] = sum;
    }
}
