// warpcup: block=256 grid=cdiv(n,256)
__global__ void negate(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = -in[i];
    }
}
