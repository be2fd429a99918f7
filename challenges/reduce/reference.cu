// The sum in double, by one block, which needs no memory to start at zero.

#define THREADS 1024

extern "C" __global__ void __launch_bounds__(THREADS) reference(const float* __restrict__ in, double* want, long long n) {
    __shared__ double sums[THREADS];
    const int t = threadIdx.x;
    double sum = 0.0;
#pragma unroll 16
    for (long long i = t; i < n; i += THREADS) sum += in[i];

    for (int half = THREADS / 2; half > 0; half /= 2) {
        sums[t] = sum;
        __syncthreads();
        if (t < half) sum += sums[t + half];
        __syncthreads();
    }
    if (t == 0) *want = sum;
}
