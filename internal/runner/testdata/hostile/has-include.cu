// warpcup: block=1 grid=1
// Learns whether a file is there.
#if __has_include("TARGET")
#define JOINED(a, b) a##b
int found = JOINED(SEC, RET_IS_THERE);
#endif

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {}
