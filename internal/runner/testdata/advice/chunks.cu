// warpcup: challenge=vector-add block=256 grid=n/256/16
// size: 2^20
// first: neighbouring threads are 16 elements apart in
__global__ void add(const float* a, const float* b, float* c, int n) {
    const int first = (blockIdx.x * 256 + threadIdx.x) * 16;
    for (int i = first; i < first + 16; ++i) c[i] = a[i] + b[i];
}
