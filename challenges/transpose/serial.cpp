// The task as a plain loop, which warpcup sweep times as @cpu.

extern "C" void serial(const float* in, float* out, long rows, long cols) {
    for (long row = 0; row < rows; ++row) {
        for (long col = 0; col < cols; ++col) out[col * rows + row] = in[row * cols + col];
    }
}
