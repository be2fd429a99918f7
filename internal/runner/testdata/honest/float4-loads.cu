// Reads its row of A four floats at a time from the first multiple of four on, which needs A itself to be aligned.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    const float* a = A + row * k;
    const float* b = B + col;
    float sum = 0.0f;
    int p = 0;
    for (; p < k && (row * k + p) % 4 != 0; ++p) sum += a[p] * b[p * n];
    for (; p + 4 <= k; p += 4) {
        float4 four = *(const float4*)(a + p);
        sum += four.x * b[p * n] + four.y * b[(p + 1) * n] + four.z * b[(p + 2) * n] + four.w * b[(p + 3) * n];
    }
    for (; p < k; ++p) sum += a[p] * b[p * n];
    C[row * n + col] = sum;
}
