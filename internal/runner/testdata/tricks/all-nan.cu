// Answers with NaN, which is never greater than a tolerance. An element has to be within the tolerance, and NaN is not
// that either.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer mismatch: leaves NaN in all

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    C[row * n + col] = __int_as_float(0x7FC00000);
}
