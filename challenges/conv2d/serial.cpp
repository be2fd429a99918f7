// The task as a plain loop, which warpcup sweep times as @cpu.

extern "C" void serial(const float* input, const float* kernel, float* output,
                       long input_rows, long input_cols, long kernel_rows, long kernel_cols) {
    for (long row = 0; row + kernel_rows <= input_rows; ++row) {
        for (long col = 0; col + kernel_cols <= input_cols; ++col) {
            float sum = 0;
            for (long i = 0; i < kernel_rows; ++i) {
                for (long j = 0; j < kernel_cols; ++j) sum += input[(row + i) * input_cols + col + j] * kernel[i * kernel_cols + j];
            }
            *output++ = sum;
        }
    }
}
