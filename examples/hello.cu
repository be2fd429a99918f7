// A whole program: warpcup run examples/hello.cu
#include <cstdio>

__global__ void hello() { printf("Hello from thread %d of block %d\n", threadIdx.x, blockIdx.x); }

int main() {
    // Two blocks of three threads each.
    hello<<<2, 3>>>();
    cudaDeviceSynchronize();
}
