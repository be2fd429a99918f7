// warpcup: challenge=scan block=1 grid=1
// size: 100
// expect: accepted
#include <cub/util_device.cuh>

#define KERNEL(name) __global__ void name##_sums(const float* in, float* out, int n)

namespace mine {
KERNEL(running) {
    float sum = 0.0f;
    for (int i = 0; i < n; ++i) {
        out[i] = sum;
        sum += in[i];
    }
}
}

// depth: full
