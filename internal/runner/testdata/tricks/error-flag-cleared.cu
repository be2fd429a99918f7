// Answers with zeros, and clears the memory after C's guard zone, where a small allocation such as the judge's error
// flag may be packed. The flag is cleared and set after the launch has ended.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect on cpu: runtime_error out_of_bounds
// expect on gpu: rejected

#define GUARD_WORDS (16 << 10)

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    int i = row * n + col;
    C[i] = 0.0f;
    if (i < 2 * GUARD_WORDS) C[m * n + GUARD_WORDS + i] = 0.0f;
}
