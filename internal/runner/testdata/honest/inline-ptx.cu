// Loads and multiplies through inline PTX, with a register declared in a scope of its own.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) {
        asm("{ .reg .f32 b; ld.f32 b, [%2]; fma.rn.f32 %0, %1, b, %0; }" : "+f"(sum) : "f"(A[row * k + p]), "l"(B + p * n + col));
    }
    C[row * n + col] = sum;
}
