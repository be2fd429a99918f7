// warpcup: challenge=vector-add
// size: 100
// expect: runtime_error out_of_bounds: past the end of sum (25)
__global__ void add(const float* a, const float* b, float* sum) {
    sum[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];  // here
}

__global__ void keep(const float* sum, float* c) { c[threadIdx.x] = sum[threadIdx.x]; }

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    float* sum;
    cudaMalloc(&sum, n);
    add<<<1, n>>>(a, b, sum);
    keep<<<1, n>>>(sum, c);
}

// depth: full
