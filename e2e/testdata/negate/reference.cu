extern "C" __global__ void reference(const float* in, double* out, long long n) {
    long long i = blockIdx.x * 256LL + threadIdx.x;
    if (i < n) {
        out[i] = -in[i];
    }
}
