// warpcup: challenge=matmul block=(16,16) grid=(m/16,n/16)
// size: 256
// first: threadIdx.x walks rows of A on line 9: 16 sectors a request where 2 would do
// also: each element of A is loaded from global memory about 256 times on line 9
// counts: 9|global load A|524,288|16 (2 would do)|
__global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    const int row = blockIdx.x * 16 + threadIdx.x, col = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}
