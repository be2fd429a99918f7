// Takes NVRTC through the passes that most entries need.
extern "C" __global__ void warm_up(const float* in, float* out, int n) {
    __shared__ float tile[32];
    float sum = 0.0f;
    for (int base = 0; base < n; base += 32) {
        tile[threadIdx.x] = base + threadIdx.x < n ? in[base + threadIdx.x] : 0.0f;
        __syncthreads();
        for (int i = 0; i < 32; ++i) sum += tile[i] * in[i];
        __syncthreads();
    }
    out[blockIdx.x] = sum;
}
