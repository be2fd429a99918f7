// warpcup: challenge=reduce
// expect: wrong_answer uninitialized: sums[0]
__global__ void gather(const float* in, float* sums, int n) {
    const int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) atomicAdd(sums, in[i]);  // here
}

extern "C" void solve(const float* in, float* out, int n) {
    float* sums;
    cudaMalloc(&sums, sizeof(float));
    gather<<<(n + 255) / 256, 256>>>(in, sums, n);
    cudaMemcpy(out, sums, sizeof(float), cudaMemcpyDeviceToDevice);
}

// depth: full
