// warpcup: challenge=histogram block=THREADS grid=min(cdiv(n,16*THREADS),1024)
//
// A block counts in shared memory, where atomics are cheap, and adds its counts
// to the output once. Bins for which it has no room are counted in the output.

#define THREADS 256
#define ROOM 1024

extern "C" __global__ void histogram(const int* in, int* counts, int n, int bins) {
    __shared__ int own[ROOM];
    int kept = min(bins, ROOM);
    for (int bin = threadIdx.x; bin < kept; bin += THREADS) own[bin] = 0;
    __syncthreads();

    for (unsigned i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
        int bin = in[i];
        if (bin < kept) {
            atomicAdd(&own[bin], 1);
        } else {
            atomicAdd(&counts[bin], 1);
        }
    }
    __syncthreads();

    for (int bin = threadIdx.x; bin < kept; bin += THREADS) atomicAdd(&counts[bin], own[bin]);
}
