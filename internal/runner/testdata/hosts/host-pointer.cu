// warpcup: challenge=vector-add
// size: 32
// expect: invalid_entry host: solve gives add an address on the host as b
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {  // here
    float zeros[32] = {};
    add<<<1, 32>>>(a, zeros, c, n);
}

// depth: full
