// warpcup: block=256 grid=4
// expect: invalid_entry option: the entry names no challenge, so it was judged as matmul

__global__ void kernel(const float* in, float* out, int n) {}
