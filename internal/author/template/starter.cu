// warpcup: challenge=template block=128 grid=cdiv(rows,128)
//
// y = A·x, where A is rows×cols and row-major.

extern "C" __global__ void matvec(const float* A, const float* x, float* y, int rows, int cols) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;

    float sum = 0.0f;
    // Add up the products of A's row and x here.
    y[row] = sum;
}
