// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: compile_error compile: uses too much shared data
extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    __shared__ float staged[1 << 16];
    staged[threadIdx.x] = A[threadIdx.x];
    __syncthreads();
    C[0] = staged[k];
}

// depth: full
