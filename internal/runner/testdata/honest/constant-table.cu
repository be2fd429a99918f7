// Takes the order of each eight terms from a __constant__ table.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted

__constant__ int order[8] = {5, 2, 7, 0, 3, 6, 1, 4};

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int base = 0; base < k; base += 8) {
        for (int i = 0; i < 8; ++i) {
            int p = base + order[i];
            if (p < k) sum += A[row * k + p] * B[p * n + col];
        }
    }
    C[row * n + col] = sum;
}
