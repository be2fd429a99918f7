// warpcup: challenge=reduce
// The first launch fails at the first test size, and the second reads what that was to write.
// expect: wrong_answer launch: the launch of gather failed with cudaErrorInvalid
__global__ void gather(const float* in, float* sums) { atomicAdd(sums, in[blockIdx.x * 256 + threadIdx.x]); }

__global__ void finish(const float* sums, float* out) { *out = *sums; }

extern "C" void solve(const float* in, float* out, int n) {
    float* sums;
    cudaMalloc(&sums, sizeof(float));
    cudaMemset(sums, 0, sizeof(float));
    gather<<<n / 256, 256>>>(in, sums);  // here
    finish<<<1, 1>>>(sums, out);
}

// depth: full
