// The task as a plain loop, which warpcup sweep times as @cpu.

extern "C" void serial(const float* a, const float* b, float* c, long n) {
    for (long i = 0; i < n; ++i) c[i] = a[i] + b[i];
}
