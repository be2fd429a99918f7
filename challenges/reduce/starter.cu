// warpcup: challenge=reduce block=THREADS grid=cdiv(n,THREADS)
//
// out[0] = in[0] + … + in[n−1]. Each block adds its own total to out[0], which starts at zero.

#define THREADS 256

extern "C" __global__ void reduce(const float* in, float* out, int n) {
    __shared__ float sums[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * THREADS + t;
    sums[t] = i < n ? in[i] : 0.0f;
    __syncthreads();

    // Gather all of sums in sums[0] here.
    if (t == 0) atomicAdd(out, sums[0]);
}
