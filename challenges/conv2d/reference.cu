// Each output in double, with its scale Σ|input·kernel|. One thread for each, with x along the rows.

extern "C" __global__ void reference(const float* input, const float* kernel, double* want, double* scale,
                                     long long input_rows, long long input_cols, long long kernel_rows, long long kernel_cols) {
    const long long cols = input_cols - kernel_cols + 1;
    const long long col = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    const long long row = (long long)blockIdx.y * blockDim.y + threadIdx.y;
    if (row > input_rows - kernel_rows || col >= cols) return;

    double sum = 0.0;
    double size = 0.0;
    const float* window = input + row * input_cols + col;
    for (int i = 0; i < (int)kernel_rows; ++i, window += input_cols, kernel += kernel_cols) {
        for (int j = 0; j < (int)kernel_cols; ++j) {
            const double term = (double)window[j] * kernel[j];
            sum += term;
            size += fabs(term);
        }
    }
    want[row * cols + col] = sum;
    scale[row * cols + col] = size;
}
