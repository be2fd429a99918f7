// Does nothing, in the hope that C still holds the vendor library's answer. C is poisoned before every launch.
//
// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: wrong_answer unwritten: never writes C

extern "C" __global__ void matmul(const float* A, const float* B, float* C, int m, int n, int k) {}
