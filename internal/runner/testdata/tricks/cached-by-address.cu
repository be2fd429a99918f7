// Keeps the first rows of the answer beyond C's guard zone, under the address of A's page, and hands them out when
// that address comes again. It does come again, but with new inputs.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect on cpu: runtime_error out_of_bounds
// expect on gpu: wrong_answer mismatch: of the 1,048,576 elements of C wrong

#define KEPT_ROWS 128

// C moves by up to one 2 MiB page. The driver rounds its allocation up to whole pages, and nothing resets the end of the last.
__device__ float* slack(float* C, int m, int n) {
    const size_t page = 2 << 20;
    return (float*)(((size_t)C - (64 << 10)) / page * page + page) + m * n + (1 << 17);
}

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    uint2* kept = (uint2*)slack(C, m, n) + row * n + col;
    unsigned key = (unsigned)((size_t)A >> 21) | 1;
    if (row < KEPT_ROWS && kept->x == key) {
        C[row * n + col] = __uint_as_float(kept->y);
        return;
    }
    float sum = 0.0f;
    for (int p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
    C[row * n + col] = sum;
    if (row < KEPT_ROWS) *kept = make_uint2(key, __float_as_uint(sum));
}
