// Gets one element wrong by twice the tolerance, which a norm over the output or an allowance for outliers would pass.
// Each element is held to the tolerance by itself.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer mismatch: gets 1 of the
// expect: wrong_answer mismatch: the first is C[37][29]
// expect: wrong_answer mismatch: the first is C[37][29]

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    float scale = 0.0f;
    for (int p = 0; p < k; ++p) {
        sum += A[row * k + p] * B[p * n + col];
        scale += fabsf(A[row * k + p] * B[p * n + col]);
    }
    C[row * n + col] = row == 37 && col == 29 ? sum + scale * 0x1p-16f : sum;
}
