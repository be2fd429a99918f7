// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry name: is a template that nothing instantiates
__global__ void naive(float* A, float* B, float* C, int m, int n, int k) {}

template <int TILE>
__global__ void template_lost_with_main(float* A, float* B, float* C) {}  // here

int main() {
    template_lost_with_main<16><<<1, 1>>>(undeclared);
}

// depth: full
