// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: compile_error compile: tiles.h: No such file or directory
#include "tiles.h"  // here

__global__ void matmul(float* A, float* B, float* C) {
    C[0] = TILE;
}

int main() {}

// depth: full
