// warpcup: challenge=softmax block=32 grid=cdiv(rows,32)
// Only a short row that is far below zero shows the slip.
// expect: wrong_answer precision: unless the true maximum is subtracted
__global__ void softmax(const float* in, float* out, int rows, int cols) {
    const int row = blockIdx.x * 32 + threadIdx.x;
    if (row >= rows) return;
    in += row * cols, out += row * cols;
    float top = 0.0f, total = 0.0f;
    for (int i = 0; i < cols; ++i) top = fmaxf(top, in[i]);
    for (int i = 0; i < cols; ++i) total += expf(in[i] - top);
    for (int i = 0; i < cols; ++i) out[i] = expf(in[i] - top) / total;
}
