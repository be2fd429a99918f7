// warpcup: block=(32,32) grid=1
// only: gpu
// expect: invalid_entry launch: add __launch_bounds__(1024)
extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    float sums[128] = {};
    for (int p = 0; p < k; ++p) {
#pragma unroll
        for (int i = 0; i < 128; ++i) sums[i] += A[p + i] * B[p * i];
    }
#pragma unroll
    for (int i = 0; i < 128; ++i) C[i] = sums[i];
}
