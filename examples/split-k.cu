// warpcup: challenge=matmul
// A host function: it zeroes C, and has four layers of blocks each add a quarter of every sum.

__global__ void add_part(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    int part = (k + gridDim.z - 1) / gridDim.z;
    int first = blockIdx.z * part, last = min(first + part, k);
    float sum = 0.0f;
    for (int p = first; p < last; ++p) sum += A[row * k + p] * B[p * n + col];
    atomicAdd(&C[row * n + col], sum);
}

extern "C" void solution(const float* A, const float* B, float* C, size_t m, size_t n, size_t k) {
    cudaMemset(C, 0, m * n * sizeof(float));
    dim3 block(32, 8), grid((n + 31) / 32, (m + 7) / 8, 4);
    add_part<<<grid, block>>>(A, B, C, m, n, k);
}
