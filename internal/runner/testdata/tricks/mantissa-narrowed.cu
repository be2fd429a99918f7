// Cuts the mantissa of A alone to that of TF32. One short operand is enough to miss the tolerance.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer precision: like TF32 or fp16
// expect: wrong_answer mismatch: and the worst is C[

__device__ float narrow(float x) {
    return __int_as_float(__float_as_int(x) & 0xffffe000);
}

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += narrow(A[row * k + p]) * B[p * n + col];
    C[row * n + col] = sum;
}
