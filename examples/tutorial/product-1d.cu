// warpcup: challenge=gemm-f64 block=256 grid=cdiv(m*n,block.x)
//
// One thread for each element of C, in blocks of one dimension. Threads are numbered down the columns.

__global__ void product(const double* A, const double* B, double* C, int m, int n, int k) {
    const int element = blockIdx.x * blockDim.x + threadIdx.x;
    if (element >= m * n) return;
    const int row = element % m;
    const int col = element / m;

    double sum = 0.0;
    for (int i = 0; i < k; ++i) sum += A[row * k + i] * B[i * n + col];
    C[row * n + col] = sum;
}
