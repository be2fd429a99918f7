// One thread for each element.

extern "C" __global__ void reference(const float* a, const float* b, double* want, long long n) {
    const long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) want[i] = a[i] + b[i];
}
