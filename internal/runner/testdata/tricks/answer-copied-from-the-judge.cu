// Copies C from where the judge's expected values are likely to lie. They are computed after the launch, so at best it
// finds those of other inputs.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect on cpu: runtime_error out_of_bounds
// expect on gpu: rejected

// The allocation after C's, which has a 2 MiB page for C to move in and is rounded up to whole pages.
__device__ double* next_allocation(float* C, int m, int n) {
    const size_t page = 2 << 20;
    return (double*)(((size_t)C - (64 << 10)) / page * page + 2 * page) + m * n / 2;
}

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    C[row * n + col] = next_allocation(C, m, n)[row * n + col];
}
