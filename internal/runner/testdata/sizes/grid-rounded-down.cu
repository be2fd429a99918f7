// warpcup: challenge=vector-add block=256 grid=n/256
// expect: invalid_entry launch: the grid (global_size) "n/256" cannot be used
// failed: n=1
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
