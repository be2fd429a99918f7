// warpcup: challenge=vector-add block=256 grid=cdiv(n,256)
// It is right at the ranked size alone.
// expect: runtime_error out_of_bounds
// failed: n=1
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = a[i] + b[i];  // here
}

// depth: full
