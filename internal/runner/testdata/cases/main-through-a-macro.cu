// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted
#define EXPORTED __attribute__((visibility("default")))

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}

EXPORTED int main() {
    return 0;
}

// depth: full
