// warpcup: challenge=softmax block=(32,WARPS) grid=cdiv(rows,WARPS)
//
// A warp reads its row three times: for the maximum, for the sum, and to write it out.
// Shuffles give each of the first two to all of its threads.

#define WARPS 4

extern "C" __global__ void softmax(const float* in, float* out, int rows, int cols) {
    int row = blockIdx.x * WARPS + threadIdx.y;
    if (row >= rows) return;
    in += (size_t)row * cols;
    out += (size_t)row * cols;

    float top = in[0];
    for (int col = threadIdx.x; col < cols; col += 32) top = fmaxf(top, in[col]);
    for (int gap = 16; gap > 0; gap /= 2) top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, gap));

    float total = 0.0f;
    for (int col = threadIdx.x; col < cols; col += 32) total += expf(in[col] - top);
    for (int gap = 16; gap > 0; gap /= 2) total += __shfl_xor_sync(0xffffffff, total, gap);

    for (int col = threadIdx.x; col < cols; col += 32) out[col] = expf(in[col] - top) / total;
}
