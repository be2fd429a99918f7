// The task as a plain loop, which warpcup sweep times as @cpu.

extern "C" void serial(const float* A, const float* B, float* C, long m, long n, long k) {
    for (long row = 0; row < m; ++row) {
        for (long col = 0; col < n; ++col) {
            float sum = 0;
            for (long p = 0; p < k; ++p) sum += A[row * k + p] * B[p * n + col];
            C[row * n + col] = sum;
        }
    }
}
