// warpcup: challenge=gemm
// expect: rejected signature: in the order m, n, k, and gemm gives them as m, k, n; reorder its parameters, or name it solution
__global__ void product(const float* A, const float* B, float* C, int m, int n, int k) {
    const int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    if (row >= m || column >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + column];
    C[row * n + column] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int m, int n, int k) {  // here
    product<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(A, B, C, m, n, k);
}

// depth: full
