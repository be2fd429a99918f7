// warpcup: challenge=scan
//
// An exclusive scan for any n. Each block scans its own part and leaves its total, the totals
// are scanned in the same way, and each part then gains the sum of those before it.

#define THREADS 1024

// Hillis and Steele's scan: in each round, an element adds the one that lies twice as far back as in the round before.
__global__ void scan_parts(const float* in, float* out, float* totals, int n) {
    __shared__ float sums[2][THREADS];
    const int t = threadIdx.x;
    const long long i = (long long)blockIdx.x * THREADS + t;

    // A round reads one row and writes the other, so one barrier is enough for it.
    int now = 0;
    sums[now][t] = i < n ? in[i] : 0.0f;
    __syncthreads();
    for (int back = 1; back < THREADS; back *= 2) {
        sums[1 - now][t] = sums[now][t] + (t >= back ? sums[now][t - back] : 0.0f);
        now = 1 - now;
        __syncthreads();
    }
    if (i < n) out[i] = t > 0 ? sums[now][t - 1] : 0.0f;
    if (t == THREADS - 1 && totals) totals[blockIdx.x] = sums[now][t];
}

__global__ void add_offsets(float* out, const float* offsets, int n) {
    const long long i = (long long)blockIdx.x * THREADS + threadIdx.x;
    if (i < n) out[i] += offsets[blockIdx.x];
}

// The host only launches: no element ever leaves the GPU.
extern "C" void solve(const float* in, float* out, int n) {
    const int blocks = (n - 1) / THREADS + 1;
    if (blocks == 1) return scan_parts<<<1, THREADS>>>(in, out, nullptr, n);

    float *totals, *offsets;
    cudaMalloc(&totals, blocks * sizeof(float));
    cudaMalloc(&offsets, blocks * sizeof(float));
    scan_parts<<<blocks, THREADS>>>(in, out, totals, n);
    solve(totals, offsets, blocks);
    add_offsets<<<blocks, THREADS>>>(out, offsets, n);
    cudaFree(totals);
    cudaFree(offsets);
}
