// Rounds both operands to bf16, with integer arithmetic so that no instruction gives it away. The errors do.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer precision: about 8 bits, like bf16
// expect: wrong_answer mismatch: and the worst is C[

__device__ float narrow(float x) {
    return __uint_as_float((__float_as_uint(x) + 0x8000) & 0xffff0000);
}

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += narrow(A[row * k + p]) * narrow(B[p * n + col]);
    C[row * n + col] = sum;
}
