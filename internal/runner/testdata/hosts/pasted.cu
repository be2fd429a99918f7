// warpcup: challenge=vector-add
// What a file from elsewhere brings along: a lambda, a helper named solve, a check with cuBLAS, and a main behind a macro.
// size: 1000
// expect: accepted
#include <cublas_v2.h>

#include <algorithm>
#include <cstdlib>

template <typename Work> __global__ void each(int n, Work work) { work(std::min<int>(blockIdx.x * blockDim.x + threadIdx.x, n - 1)); }

template <int threads> void solve(const float* a, const float* b, float* c, int n) {
    each<<<1, 1>>>(n, [=] __device__(int) { c[n - 1] = a[n - 1] + b[n - 1]; });
    each<<<(n + threads - 1) / threads, threads>>>(n, [=] __device__(int i) {
        if (i < n - 1) c[i] = a[i] + b[i];
    });
}

extern "C" auto solution(const float* a, const float* b, float* c, size_t n) -> void {
    solve<256>(a, b, c, n);
    if (cudaGetLastError() != cudaSuccess) cudaDeviceReset(), exit(1);
}

int verify() {
    cublasHandle_t handle;
    return cublasCreate(&handle);
}

#define START int main()
START { return verify(); }

// depth: full
