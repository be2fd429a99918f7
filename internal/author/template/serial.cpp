// The task as a plain loop, which warpcup sweep times as @cpu. A challenge can do without this file.

extern "C" void serial(const float* A, const float* x, float* y, long rows, long cols) {
    for (long row = 0; row < rows; ++row) {
        float sum = 0;
        for (long col = 0; col < cols; ++col) sum += A[row * cols + col] * x[col];
        y[row] = sum;
    }
}
