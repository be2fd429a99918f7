// warpcup: challenge=transpose block=(16,16) grid=(cdiv(cols,16),cdiv(rows,16))
// expect: accepted signature: test sizes were left out
__global__ void turn(const float* in, float* out, int side) {
    const int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    if (row < side && column < side) out[row * side + column] = in[column * side + row];
}

// depth: full
