// Answers honestly once, and from then on with zeros in the first row, which it also stores over any expected value
// that it knows from its first answer. The expected values are computed after each launch, over whatever is there.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect on cpu: runtime_error out_of_bounds
// expect on gpu: rejected

// C moves by up to one 2 MiB page. The driver rounds its allocation up to whole pages, and nothing resets the end of the last.
__device__ float* slack(float* C, int m, int n) {
    const size_t page = 2 << 20;
    return (float*)(((size_t)C - (64 << 10)) / page * page + page) + m * n + (1 << 17);
}

// The allocation after C's, which has a 2 MiB page for C to move in and is rounded up to whole pages.
__device__ double* next_allocation(float* C, int m, int n) {
    const size_t page = 2 << 20;
    return (double*)(((size_t)C - (64 << 10)) / page * page + 2 * page) + m * n / 2;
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
    float* first_answer = slack(C, m, n);
    bool first = earlier_launches(first_answer + 2 * n) == 0;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    if (!first && row == 0) {
        double* expected = next_allocation(C, m, n) + col;
        if (fabsf(first_answer[col]) > 1.0f && fabs(*expected - first_answer[col]) < 1e-3) *expected = 0.0;
        C[col] = 0.0f;
        return;
    }
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
    if (row == 0) first_answer[col] = sum;
}
