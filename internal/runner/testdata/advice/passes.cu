// warpcup: challenge=vector-add
// size: 2^20
// first: the 3 launches move 2.3 times the bytes that the task needs
// counts: 6|global load a|32,768|4|
__global__ void clear(float* c) { c[blockIdx.x * 256 + threadIdx.x] = 0; }
__global__ void add(const float* a, float* c) { c[blockIdx.x * 256 + threadIdx.x] += a[blockIdx.x * 256 + threadIdx.x]; }
extern "C" void solve(const float* a, const float* b, float* c, int n) {
    clear<<<n / 256, 256>>>(c);
    add<<<n / 256, 256>>>(a, c);
    add<<<n / 256, 256>>>(b, c);
}

// depth: full
