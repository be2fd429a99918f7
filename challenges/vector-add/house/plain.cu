// warpcup: challenge=vector-add block=THREADS grid=cdiv(n,THREADS)
//
// One thread for each element, so that a warp reads and writes 128 bytes in a row.

#define THREADS 256

extern "C" __global__ void vector_add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
