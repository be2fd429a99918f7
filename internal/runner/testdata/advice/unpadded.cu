// warpcup: challenge=transpose block=(32,32) grid=(cols/32,rows/32)
// size: 1024
// first: neighbouring threads are 128 bytes apart in tile on line 10: bank conflicts make 32 passes a request where 1 would do
// counts: 10|shared load tile|32,768||31
// counts: 8|shared store tile|32,768||0
__global__ void transpose(const float* in, float* out, int rows, int cols) {
    __shared__ float tile[32][32];
    tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 32 + threadIdx.y) * cols + blockIdx.x * 32 + threadIdx.x];
    __syncthreads();
    out[(blockIdx.x * 32 + threadIdx.y) * rows + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
