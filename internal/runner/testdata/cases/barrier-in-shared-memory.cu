// warpcup: challenge=transpose block=32 grid=rows
// size: rows=5,cols=40
// expect: accepted
#include <cuda/barrier>

extern "C" __global__ void transpose(const float* in, float* out, int rows, int cols) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    if (threadIdx.x == 0) init(&gate, blockDim.x);
    __syncthreads();
    for (int c = threadIdx.x; c < cols; c += blockDim.x) out[c * rows + blockIdx.x] = in[blockIdx.x * cols + c];
    gate.arrive_and_wait();
}

// depth: full
