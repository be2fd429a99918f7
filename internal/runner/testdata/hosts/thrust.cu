// warpcup: challenge=vector-add
// size: 32
// expect: invalid_entry library: the entry uses Thrust
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    thrust::transform(thrust::device, a, a + n, b, c, thrust::plus<float>());  // here
}

// depth: full
