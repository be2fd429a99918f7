// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: compile_error compile: Unresolved extern function
extern __device__ float dot(int row, int col);

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    C[row * n + col] = dot(row, col);
}

// depth: full
