// warpcup: challenge=vector-add
// The host's and the device's half of a build must agree on names that hold the module's id.
// size: 1000
// expect: accepted
namespace {
struct Pair {
    const float *a, *b;
};

__constant__ float weight;

__global__ void add(Pair in, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = in.a[i] + weight * in.b[i];
}
}  // namespace

static __device__ float sign;

template <typename Change> static __global__ void apply(float* c, int n, Change change) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = change(c[i]);
}

struct Flip {
    __device__ float operator()(float x) const { return sign * x; }
};

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    const float one = 1, minusOne = -1;
    cudaMemcpyToSymbol(weight, &one, sizeof one);
    cudaMemcpyToSymbol(sign, &minusOne, sizeof minusOne);
    const int blocks = (n + 255) / 256;
    add<<<blocks, 256>>>(Pair{a, b}, c, n);
    apply<<<blocks, 256>>>(c, n, Flip{});
    apply<<<blocks, 256>>>(c, n, Flip{});
}

// depth: full
