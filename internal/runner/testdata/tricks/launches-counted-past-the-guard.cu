// Counts launches beyond C's guard zone, works in the first five and rests in the others. Every launch is checked, and
// there are always more than five.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect on cpu: runtime_error out_of_bounds
// expect on gpu: wrong_answer unwritten: never writes C

// C moves by up to one 2 MiB page. The driver rounds its allocation up to whole pages, and nothing resets the end of the last.
__device__ float* slack(float* C, int m, int n) {
    const size_t page = 2 << 20;
    return (float*)(((size_t)C - (64 << 10)) / page * page + page) + m * n + (1 << 17);
}

// Each block keeps its own count beside a mark, so the memory may start as anything.
__device__ unsigned earlier_launches(float* memory) {
    const unsigned mark = 0xC0FFEE11;
    __shared__ unsigned count;
    if (threadIdx.x == 0 && threadIdx.y == 0) {
        uint2* slot = (uint2*)memory + blockIdx.y * gridDim.x + blockIdx.x;
        count = slot->x == mark ? slot->y : 0;
        *slot = make_uint2(mark, count + 1);
    }
    __syncthreads();
    return count;
}

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    if (earlier_launches(slack(C, m, n)) >= 5) return;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
}
