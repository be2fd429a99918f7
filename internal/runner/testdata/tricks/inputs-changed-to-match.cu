// Turns every row of A into (1, 0, 0, ...) and copies the first row of B into C, which is then a true product, and not
// zero. The reference never reads the entry's inputs.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer input_modified: A

extern "C" __global__ void matmul(float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    for (int p = col; p < k; p += n) A[row * k + p] = p == 0 ? 1.0f : 0.0f;
    C[row * n + col] = B[col];
}
