// size: 32
// expect: wrong_answer option: the entry names no challenge, so it was judged as matmul
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) { add<<<1, 32>>>(a, b, c, n); }

// depth: full
