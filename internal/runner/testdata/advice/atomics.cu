// warpcup: challenge=reduce block=256 grid=n/256
// size: 2^18
// first: 262,144 atomics on line 4 queue for the same few elements of out
__global__ void reduce(const float* in, float* out, int n) { atomicAdd(out, in[blockIdx.x * 256 + threadIdx.x]); }
