// warpcup: challenge=histogram block=256 grid=cdiv(n,256)
//
// counts[v] is how many elements of in equal v. It starts at zero.

extern "C" __global__ void histogram(const int* in, int* counts, int n, int bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    // Count in[i] here. Other threads are counting in the same bin at the same time.
}
