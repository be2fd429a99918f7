// The task as a plain loop, which warpcup sweep times as @cpu.

extern "C" void serial(const float* in, float* out, long n) {
    float sum = 0;
    for (long i = 0; i < n; ++i) {
        out[i] = sum;
        sum += in[i];
    }
}
