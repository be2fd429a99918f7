// warpcup: challenge=vector-add
// The second launch fails at some sizes, as it does under CUDA, and then has nothing to do.
// size: 512
// expect: accepted launch: at n=512, the launch of add failed with cudaErrorInvalid
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    const int whole = n / 256 * 256;
    add<<<n / 256, 256>>>(a, b, c, n);
    add<<<1, n - whole>>>(a + whole, b + whole, c + whole, n - whole);  // here
}

// depth: full
