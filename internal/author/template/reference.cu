// The right answer, in double. Each output comes with its scale, which errors are
// measured against: for a sum, that of the terms' magnitudes.

extern "C" __global__ void reference(const float* A, const float* x, double* y, double* y_scale, long long rows, long long cols) {
    const long long row = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;

    double sum = 0.0;
    double scale = 0.0;
    for (long long col = 0; col < cols; ++col) {
        const double term = (double)A[row * cols + col] * x[col];
        sum += term;
        scale += fabs(term);
    }
    y[row] = sum;
    y_scale[row] = scale;
}
