// warpcup: challenge=reduce block=256 grid=n/256
// size: 2^20
// also: of a warp's 32 threads take part on line
__global__ void reduce(const float* in, float* out, int n) {
    float sum = 0;
    if (threadIdx.x % 32 == 0) {
        for (int i = 0; i < 32; ++i) sum += in[blockIdx.x * 256 + threadIdx.x + i];
        atomicAdd(out, sum);
    }
}
