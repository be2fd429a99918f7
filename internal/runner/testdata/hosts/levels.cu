// warpcup: challenge=scan
// In Tensara's form, at every size: recursion with scratch at each level, two streams and an event.
// expect: accepted
// tested: 7
#include <cuda_runtime.h>

namespace {

constexpr int SPAN = 256;

__global__ void scan_spans(const float* in, float* out, float* totals, size_t n) {
    __shared__ float run[SPAN];
    const size_t t = threadIdx.x, i = blockIdx.x * SPAN + t;
    run[t] = i < n ? in[i] : 0.0f;
    for (size_t gap = 1; gap < SPAN; gap *= 2) {
        __syncthreads();
        const float other = t >= gap ? run[t - gap] : 0.0f;
        __syncthreads();
        run[t] += other;
    }
    __syncthreads();
    if (i < n) out[i] = t ? run[t - 1] : 0.0f;
    if (t == 0) totals[blockIdx.x] = run[SPAN - 1];
}

__global__ void add_starts(float* out, const float* starts, size_t n) {
    const size_t i = blockIdx.x * SPAN + threadIdx.x;
    if (i < n) out[i] += starts[blockIdx.x];
}

void scan(const float* in, float* out, size_t n, cudaStream_t stream) {
    const size_t spans = (n + SPAN - 1) / SPAN;
    float* totals;
    cudaMallocAsync(&totals, 2 * spans * sizeof(float), stream);
    scan_spans<<<spans, SPAN, 0, stream>>>(in, out, totals, n);
    if (spans > 1) {
        scan(totals, totals + spans, spans, stream);
        add_starts<<<spans, SPAN, 0, stream>>>(out, totals + spans, n);
    }
    cudaFreeAsync(totals, stream);
}

}  // namespace

extern "C" void solution(const float* input, float* output, size_t n) {
    cudaStream_t stream;
    cudaEvent_t done;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaEventCreate(&done);
    scan(input, output, n, stream);
    cudaEventRecord(done, stream);
    cudaStreamWaitEvent(0, done);
    cudaStreamDestroy(stream);
}

// depth: full
