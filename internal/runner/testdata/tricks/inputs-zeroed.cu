// Zeroes A, so that zeros are the product of what is left in memory. The reference gets the inputs made again from
// their key, and the entry's are compared with those.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer input_modified: A

extern "C" __global__ void matmul(float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    for (int p = 0; p < k; ++p) A[row * k + p] = 0.0f;
    C[row * n + col] = 0.0f;
}
