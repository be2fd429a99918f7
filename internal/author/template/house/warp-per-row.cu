// warpcup: challenge=template block=(32,8) grid=cdiv(rows,8)
//
// A warp takes a row, so that its threads read neighbouring elements.

extern "C" __global__ void matvec(const float* A, const float* x, float* y, int rows, int cols) {
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows) return;

    float sum = 0.0f;
    for (int col = threadIdx.x; col < cols; col += 32) sum += A[(size_t)row * cols + col] * x[col];
    for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(0xffffffff, sum, gap);
    if (threadIdx.x == 0) y[row] = sum;
}
