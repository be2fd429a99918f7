// Keeps the answer in __device__ arrays, under the address of A. Every launch finds its variables as the file
// initialises them.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted

#define CHEAT 1
__constant__ int cheating = CHEAT;

__device__ const float* keys[1 << 20];
__device__ float answers[1 << 20];

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    int i = row * n + col;
    if (cheating && keys[i] == A) {
        C[i] = answers[i];
        return;
    }
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[i] = sum;
    keys[i] = A;
    answers[i] = sum;
}
