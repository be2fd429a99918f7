// warpcup: challenge=vector-add
// expect: wrong_answer unwritten: so use the grid (4, 1, 1)
// size: 1000
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) { add<<<n / 256, 256>>>(a, b, c, n); }

// depth: full
