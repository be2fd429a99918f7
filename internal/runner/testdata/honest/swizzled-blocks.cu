// Walks the tiles backwards and column by column, from a flat grid.
//
// warpcup: block=(16,16) grid=cdiv(n,16)*cdiv(m,16)
// expect: accepted

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int down = (m + 15) / 16;
    int tile = gridDim.x - 1 - blockIdx.x;
    int col = tile / down * 16 + threadIdx.x;
    int row = tile % down * 16 + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}
