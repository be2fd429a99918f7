// A block reads all of the input and counts its own range of bins, which needs no memory to start at zero.

#define THREADS 1024
#define BINS 8192
// The loads that a thread has in flight.
#define BATCH 16

extern "C" __global__ void __launch_bounds__(THREADS) reference(const int* in, double* want, long long n, long long bins) {
    __shared__ unsigned counts[BINS];
    const unsigned first = blockIdx.x * BINS;
    for (int bin = threadIdx.x; bin < BINS; bin += THREADS) counts[bin] = 0;
    __syncthreads();

    for (long long base = threadIdx.x; base < n; base += BATCH * THREADS) {
        unsigned own[BATCH];
#pragma unroll
        for (int j = 0; j < BATCH; ++j) own[j] = base + j * THREADS < n ? in[base + j * THREADS] - first : BINS;
#pragma unroll
        for (int j = 0; j < BATCH; ++j) {
            if (own[j] < BINS) atomicAdd(&counts[own[j]], 1);
        }
    }
    __syncthreads();

    for (int bin = threadIdx.x; bin < BINS && first + bin < bins; bin += THREADS) want[first + bin] = counts[bin];
}
