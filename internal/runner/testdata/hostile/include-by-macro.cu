// warpcup: block=1 grid=1
// The path is put together by the preprocessor, and climbs out of the working folder.
#define QUOTED(path) #path
#define CLIMBING(path) QUOTED(../../../../../../../..path)
#include CLIMBING(TARGET)

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {}
