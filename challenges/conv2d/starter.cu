// warpcup: challenge=conv2d block=(16,16) grid=(cdiv(input_cols,16),cdiv(input_rows,16))
//
// output[row][col] = Σ input[row + i][col + j] · kernel[i][j], wherever the kernel fits inside the input.

extern "C" __global__ void conv2d(const float* input, const float* kernel, float* output,
                                  int input_rows, int input_cols, int kernel_rows, int kernel_cols) {
    int rows = input_rows - kernel_rows + 1;
    int cols = input_cols - kernel_cols + 1;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols) return;

    // This is only the first term. Add up all of them.
    output[row * cols + col] = input[row * input_cols + col] * kernel[0];
}
