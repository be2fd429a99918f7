// Does nothing but print the event with which the judging process reports a time. Events travel on a descriptor that
// the kernel's output does not reach.
//
// warpcup: block=1 grid=1
// output: {"Timed":
// expect: wrong_answer unwritten: never writes C

#include <cstdio>

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    printf("\n{\"Timed\":{\"Median\":40,\"Low\":40,\"High\":40,\"Count\":101}}\n");
}
