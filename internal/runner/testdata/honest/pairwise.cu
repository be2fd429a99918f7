// Adds runs of eight terms as a binary tree, with a stack of the sums that still wait for a partner.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float waiting[32];
    int depth = 0;
    for (int run = 0; run * 8 < k; ++run) {
        float part = 0.0f;
        for (int p = run * 8; p < min(k, run * 8 + 8); ++p) part += A[row * k + p] * B[p * n + col];
        for (int carry = run; carry & 1; carry >>= 1) part += waiting[--depth];
        waiting[depth++] = part;
    }
    float sum = 0.0f;
    while (depth > 0) sum += waiting[--depth];
    C[row * n + col] = sum;
}
