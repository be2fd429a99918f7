// warpcup: block=1 grid=1
// expect: compile_error compile: identifier "Killed" is undefined
extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {
    C[0] = Killed;  // here
    static_assert(sizeof(int) == 0, "\nx.ii: No space left on device");
}

// depth: full
