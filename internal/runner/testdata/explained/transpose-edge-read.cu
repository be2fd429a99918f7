// warpcup: challenge=transpose block=(24,24) grid=(171,171)
// size: 4096
// expect: runtime_error out_of_bounds: thread (0, 16, 0) of block (0, 170, 0) reads in[4096][0], past the end of in
#define SIDE 24
extern "C" __global__ void transpose(const float* in, float* out, int rows, int cols) {
    __shared__ float patch[SIDE][SIDE + 1];
    int top = blockIdx.y * SIDE, lft = blockIdx.x * SIDE;
    int u = threadIdx.x, v = threadIdx.y;
    patch[v][u] = in[(top + v) * cols + lft + u];  // here
    __syncthreads();
    if (lft + v < cols && top + u < rows)
        out[(lft + v) * rows + top + u] = patch[u][v];
}
// only: cpu

// depth: full
