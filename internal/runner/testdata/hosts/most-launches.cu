// warpcup: challenge=vector-add
// As many launches as are allowed, which is more than the driver's queue holds.
// size: 32768
// expect: accepted
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    for (int i = 0; i < n; i += 32) add<<<1, 32>>>(a + i, b + i, c + i, n - i);
}

// depth: full
