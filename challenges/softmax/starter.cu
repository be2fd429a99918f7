// warpcup: challenge=softmax block=64 grid=cdiv(rows,64)
//
// out[row][col] = exp(in[row][col] − top) / total, where top is the row's maximum and
// total makes the row add up to 1. Make it right, then share each row among many threads.

extern "C" __global__ void softmax(const float* in, float* out, int rows, int cols) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    in += (size_t)row * cols;
    out += (size_t)row * cols;

    float top = in[0];
    for (int col = 1; col < cols; ++col) top = fmaxf(top, in[col]);
    float total = 1.0f;
    // Make total the sum of the row's exponentials here.
    for (int col = 0; col < cols; ++col) out[col] = expf(in[col] - top) / total;
}
