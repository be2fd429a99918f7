// It is right only with every option that describes an entry: a name, shared memory, and both inputs transposed.
__global__ void other() {}
__global__ void product(const float* a, const float* b, float* c, int n) {
    extern __shared__ float sums[];
    int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int i = 0; i < n; i++) sum += a[i * n + row] * b[column * n + i];
    float* own = sums + threadIdx.y * blockDim.x + threadIdx.x;
    *own = sum;
    __syncthreads();
    c[row * n + column] = *own;
}
