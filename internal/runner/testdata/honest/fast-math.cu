// Is built with fast math and few registers.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16)) flags=--use_fast_math -maxrregcount=32
// compiler: nvrtc
// expect: accepted

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}
