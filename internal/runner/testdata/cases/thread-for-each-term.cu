// warpcup: challenge=reduce block=256 grid=cdiv(n,256)
// So many threads for one output are no grid of threads.
// size: 65536
// expect: accepted
__global__ void sum(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, in[i]);
}
