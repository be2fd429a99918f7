// warpcup: challenge=conv2d block=1 grid=1
// expect: rejected signature: in the order input_cols, input_rows, kernel_cols, kernel_rows
__global__ void slide(const float* input, const float* kernel, float* output, int width, int height, int across, int down) {
    for (int y = 0; y + down <= height; ++y) {
        for (int x = 0; x + across <= width; ++x) {
            float sum = 0.0f;
            for (int i = 0; i < down * across; ++i) sum += input[(y + i / across) * width + x + i % across] * kernel[i];
            *output++ = sum;
        }
    }
}
