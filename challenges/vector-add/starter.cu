// warpcup: challenge=vector-add block=256 grid=cdiv(n,256)
//
// c[i] = a[i] + b[i], for each i below n.

extern "C" __global__ void vector_add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    // Add b's element here.
    c[i] = a[i];
}
