// The task as a plain loop, which warpcup sweep times as @cpu.

#include <cuda_fp16.h>

#include <vector>

extern "C" void serial(const half* A, const half* B, half* C, long m, long n, long k) {
    // A host has no arithmetic on halves.
    const std::vector<float> a(A, A + m * k), b(B, B + k * n);
    for (long row = 0; row < m; ++row) {
        for (long col = 0; col < n; ++col) {
            float sum = 0;
            for (long p = 0; p < k; ++p) sum += a[row * k + p] * b[p * n + col];
            C[row * n + col] = __float2half(sum);
        }
    }
}
