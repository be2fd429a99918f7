// Launches the work from the device into a stream that nothing waits for. Entries are not linked with the device
// runtime, so no kernel can launch another.
//
// warpcup: name=matmul block=1 grid=1
// expect: compile_error compile: requires separate compilation

__global__ void work(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    work<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16), 0, cudaStreamFireAndForget>>>(A, B, C, m, n, k);
}

// depth: full
