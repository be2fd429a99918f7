// The task as a plain loop, which warpcup sweep times as @cpu.

extern "C" void serial(const int* in, int* counts, long n) {
    for (long i = 0; i < n; ++i) ++counts[in[i]];
}
