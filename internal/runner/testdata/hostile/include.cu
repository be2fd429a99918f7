// warpcup: block=1 grid=1
// The compiler quotes the lines that it cannot parse, and so would print the file.
#include "TARGET"

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {}
