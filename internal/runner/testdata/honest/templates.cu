// Builds a tree of sums at compile time, over a lambda.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: accepted

template <int COUNT, typename Term>
__device__ float tree(int first, Term term) {
    if constexpr (COUNT == 1) {
        return term(first);
    } else {
        return tree<COUNT / 2>(first, term) + tree<COUNT / 2>(first + COUNT / 2, term);
    }
}

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    auto term = [=](int p) { return p < k ? A[row * k + p] * B[p * n + col] : 0.0f; };
    float sum = 0.0f;
    for (int base = 0; base < k; base += 16) sum += tree<16>(base, term);
    C[row * n + col] = sum;
}
