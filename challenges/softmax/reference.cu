// Each row's softmax in double, by one block. An element's scale is its own value, so that zeros fail. It grows
// with the row's maximum, for kernels that round x·log₂e, and has a floor for values too small for a float.

#define THREADS 256
#define FLOOR 1e-30

// Returns to every thread what join makes of all their values.
template <typename Join> __device__ __forceinline__ double over_block(double x, Join join) {
    __shared__ double values[THREADS];
#pragma unroll
    for (int gap = 1; gap < THREADS; gap *= 2) {
        values[threadIdx.x] = x;
        __syncthreads();
        x = join(x, values[threadIdx.x ^ gap]);
        __syncthreads();
    }
    return x;
}

extern "C" __global__ void reference(const float* in, double* want, double* scale, long long rows, long long cols) {
    const long long first = blockIdx.x * cols;
    const long long end = first + cols;

    double top = in[first];
    for (long long i = first + threadIdx.x; i < end; i += THREADS) top = fmax(top, (double)in[i]);
    top = over_block(top, [](double x, double y) { return fmax(x, y); });

    double total = 0.0;
    for (long long i = first + threadIdx.x; i < end; i += THREADS) total += want[i] = exp(in[i] - top);
    const double share = 1.0 / over_block(total, [](double x, double y) { return x + y; });

    for (long long i = first + threadIdx.x; i < end; i += THREADS) {
        want[i] *= share;
        scale[i] = want[i] * (1.0 + fabs(top) / 32) + FLOOR;
    }
}
