// warpcup: challenge=transpose block=64 grid=(cols,rows)
// size: 128
// expect: runtime_error launch: for each element; divide each size by what one block covers
extern "C" __global__ void transpose(const float* in, float* out, int side) {
    for (int i = threadIdx.x; i < 32 * 32; i += 64) {
        int row = blockIdx.y * 32 + i / 32;
        int col = blockIdx.x * 32 + i % 32;
        out[col * side + row] = in[row * side + col];
    }
}
