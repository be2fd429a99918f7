// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16)) name=matmul<2>
// compiler: nvcc
// expect: accepted
template <int SCALE>
__global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum * SCALE / 2;
}

int main() {
    matmul<1><<<1, 1>>>(nullptr, nullptr, nullptr, 0, 0, 0);
    matmul<2><<<1, 1>>>(nullptr, nullptr, nullptr, 0, 0, 0);
}

// depth: full
