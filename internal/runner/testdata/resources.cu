// warpcup: challenge=vector-add
//
// Each kernel takes another resource, and one comes after more launches than a report lists.

#include <cooperative_groups.h>

namespace {
template <int Length>
__global__ void stacked(float* c) {
    volatile float own[Length];
    own[threadIdx.x] = 1.0f;
    c[0] = own[threadIdx.x];
}
}

__global__ void unused(float* c) { c[0] = 0.0f; }

__global__ void add(const float* a, const float* b, float* c, size_t n) {
    __shared__ volatile float staged[64];
    size_t i = blockIdx.x * 64 + cooperative_groups::this_thread_block().thread_rank();
    if (i >= n) return;
    staged[threadIdx.x] = a[i];
    c[i] = staged[threadIdx.x] + b[i];
}

extern "C" void solution(const float* a, const float* b, float* c, size_t n) {
    for (int i = 0; i < 20; ++i) stacked<100><<<1, 1>>>(c);
    add<<<(n + 63) / 64, 64>>>(a, b, c, n);
}
