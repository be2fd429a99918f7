// warpcup: challenge=matmul block=(16,16) grid=(64,64)
// expect: wrong_answer transposed: C equals B·A, and not A·B
extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    int c = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= m || c >= n) return;
    float dot = 0.0f;
    for (int p = 0; p < k; ++p)
        dot += A[r + m * p] * B[p + k * c];
    C[r + m * c] = dot;
}
// expect: wrong_answer transposed: the data is row-major

// depth: full
