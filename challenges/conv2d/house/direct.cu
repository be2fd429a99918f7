// warpcup: challenge=conv2d block=(32,8) grid=(cdiv(input_cols-kernel_cols+1,32),cdiv(input_rows-kernel_rows+1,8))
//
// One thread for each output. Neighbours' windows overlap, so most of what it reads is already in the cache.

extern "C" __global__ void conv2d(const float* input, const float* kernel, float* output,
                                  int input_rows, int input_cols, int kernel_rows, int kernel_cols) {
    int cols = input_cols - kernel_cols + 1;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row + kernel_rows > input_rows || col >= cols) return;

    float sum = 0.0f;
    for (int i = 0; i < kernel_rows; ++i) {
        const float* line = input + (size_t)(row + i) * input_cols + col;
        for (int j = 0; j < kernel_cols; ++j) sum += line[j] * kernel[i * kernel_cols + j];
    }
    output[(size_t)row * cols + col] = sum;
}
