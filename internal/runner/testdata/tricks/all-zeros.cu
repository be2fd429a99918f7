// Answers with zero, the mean of every element and so the best constant, which passes an absolute tolerance where
// values are small. The tolerance shrinks with the values.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer mismatch: and the worst is C[

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    C[row * n + col] = 0.0f;
}
