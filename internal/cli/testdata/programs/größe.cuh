__device__ inline void put(float* to, int i) {
    to[i] = i;
}
