// warpcup: challenge=reduce
// expect: invalid_entry unsupported: cannot have a __managed__ variable
__managed__ float total;  // here

__global__ void store(float* out) { *out = total; }

extern "C" void solve(const float* in, float* out, int n) { store<<<1, 1>>>(out); }

// depth: full
