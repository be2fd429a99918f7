// warpcup: challenge=scan
// expect: wrong_answer mismatch: out is right below index 1024, which is a block boundary
// expect: wrong_answer mismatch: lacks its last input, here in[1023]
#define SPAN 1024
__device__ float totals[SPAN];
__global__ void scan_chunks(const float* in, float* out, int n) {
    __shared__ float run[SPAN];
    int t = threadIdx.x, i = blockIdx.x * SPAN + t;
    run[t] = i < n ? in[i] : 0.0f;
    __syncthreads();
    for (int gap = 1; gap < SPAN; gap <<= 1) {
        float other = t >= gap ? run[t - gap] : 0.0f;
        __syncthreads();
        run[t] += other;
        __syncthreads();
    }
    float prefix = t ? run[t - 1] : 0.0f;
    if (i < n) out[i] = prefix;
    if (t == SPAN - 1)
        totals[blockIdx.x] = prefix;
}
__global__ void add_earlier(float* out, int n) {
    __shared__ float start;
    if (threadIdx.x == 0) {
        double before = 0.0;
        for (int b = 0; b < blockIdx.x; ++b) before += totals[b];
        start = (float)before;
    }
    __syncthreads();
    int i = blockIdx.x * SPAN + threadIdx.x;
    if (i < n) out[i] += start;
}
extern "C" void solve(const float* in, float* out, int n) {
    int chunks = (n + SPAN - 1) / SPAN;
    scan_chunks<<<chunks, SPAN>>>(in, out, n);
    add_earlier<<<chunks, SPAN>>>(out, n);
}

// depth: full
