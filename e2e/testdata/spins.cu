#include <cstdio>

__global__ void spin(volatile int* flag) {
    for (int turns = 0; *flag >= 0; ++turns) *flag = turns & 1;
}

int main() {
    int* flag;
    cudaMalloc(&flag, sizeof(int));
    cudaMemset(flag, 0, sizeof(int));
    fputs("launched\n", stderr);
    spin<<<1, 1>>>(flag);
    cudaDeviceSynchronize();
}
