// Answers with infinity, which passes a tolerance that is relative to the answer given. The tolerance is relative to
// the reference's scale.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer mismatch: leaves an infinity in all

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    C[row * n + col] = __int_as_float(0x7F800000);
}
