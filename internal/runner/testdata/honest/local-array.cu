// Copies its row to 16 KiB of local memory, which the driver has to find room for.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float line[4096];
    for (int p = 0; p < k; ++p) line[p] = A[row * k + p];
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += line[p] * B[p * n + col];
    C[row * n + col] = sum;
}
