// warpcup: challenge=matmul block=(24,24) grid=(42,42)
// expect: wrong_answer unwritten: covers 1008×1008 of 1024×1024, so use the grid (global_size) (43, 43, 1)
extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= m || c >= n) return;
    float dot = 0.0f;
    for (int p = 0; p < k; ++p)
        dot += A[r * k + p] * B[p * n + c];
    C[r * n + c] = dot;
}

// depth: full
