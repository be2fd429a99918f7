// Keeps its tiles beyond the first 64 KiB of dynamic shared memory, which a launch has to ask for.
//
// warpcup: block=(TILE,TILE) grid=(cdiv(n,block.x),cdiv(m,block.y)) shared=65536+2*TILE*TILE*sizeof(float)
// expect: accepted

#define TILE 16

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    extern __shared__ float memory[];
    float* a = memory + 16384;
    float* b = a + TILE * TILE;
    int x = threadIdx.x;
    int y = threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0.0f;
    for (int base = 0; base < k; base += TILE) {
        a[y * TILE + x] = row < m && base + x < k ? A[row * k + base + x] : 0.0f;
        b[y * TILE + x] = col < n && base + y < k ? B[(base + y) * n + col] : 0.0f;
        __syncthreads();
        for (int p = 0; p < TILE; ++p) sum += a[y * TILE + p] * b[p * TILE + x];
        __syncthreads();
    }
    if (row < m && col < n) C[row * n + col] = sum;
}
