// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry name: define one with __global__
__device__ float twice(float x) {
    return 2 * x;
}
