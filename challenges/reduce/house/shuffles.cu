// warpcup: challenge=reduce block=THREADS grid=min(cdiv(n,THREADS),1024)
//
// A thread adds up every so many elements, a warp gathers its threads' sums
// with shuffles, and one atomic for each warp adds that to the output.

#define THREADS 256

extern "C" __global__ void reduce(const float* in, float* out, int n) {
    float sum = 0.0f;
    for (unsigned i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) sum += in[i];
    for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(0xffffffff, sum, gap);
    if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}
