// warpcup: challenge=vector-add block=20 grid=1
// size: 20000
// first: the kernel has 1 block for
// also: a block of 20 threads leaves 38 % of its warps' lanes empty
__global__ void add(const float* a, const float* b, float* c, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) c[i] = a[i] + b[i];
}
