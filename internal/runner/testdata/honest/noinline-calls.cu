// Calls a function that is not inlined, with structures passed by value.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted

struct Line {
    const float* start;
    int stride;
};

__device__ __noinline__ float dot(Line a, Line b, int count) {
    float sum = 0.0f;
    for (int p = 0; p < count; ++p) sum += a.start[p * a.stride] * b.start[p * b.stride];
    return sum;
}

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    C[row * n + col] = dot({A + row * k, 1}, {B + col, n}, k);
}
