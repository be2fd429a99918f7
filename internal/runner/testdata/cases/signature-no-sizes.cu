// warpcup: block=(16,16) grid=(cdiv(n,16),cdiv(m,16))
// expect: invalid_entry signature: runs only at m=1024,n=1024,k=1024
extern "C" __global__ void matmul(float* A, float* B, float* C) {  // here
}
