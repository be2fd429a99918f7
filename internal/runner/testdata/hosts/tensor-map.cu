// warpcup: challenge=transpose
// Tiles come in by TMA. Where the rows are no multiple of 16 bytes the map is refused, and a plain kernel runs.
// expect on gpu: accepted launch: its strides [4] must be multiples of 16 bytes
// expect on cpu: unsupported unsupported: no tensor maps
#include <cuda.h>
#include <cudaTypedefs.h>

__global__ void by_tiles(const __grid_constant__ CUtensorMap map, float* out, int rows, int cols) {
    __shared__ alignas(128) float tile[32][32];
    __shared__ alignas(8) unsigned long long arrived;
    const unsigned barrier = __cvta_generic_to_shared(&arrived), into = __cvta_generic_to_shared(tile);
    const int left = blockIdx.x * 32, top = blockIdx.y * 32;
    if (threadIdx.x + threadIdx.y == 0) {
        asm volatile("mbarrier.init.shared.b64 [%0], 1;\n fence.proxy.async;\n"
                     "mbarrier.arrive.expect_tx.shared.b64 _, [%0], 4096;\n"
                     "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2, {%3, %4}], [%0];\n"
                     "{ .reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, [%0], 0; @!done bra again; }"
                     :
                     : "r"(barrier), "r"(into), "l"(&map), "r"(left), "r"(top)
                     : "memory");
    }
    __syncthreads();
    const int row = top + threadIdx.x, column = left + threadIdx.y;
    if (row < rows && column < cols) out[column * rows + row] = tile[threadIdx.x][threadIdx.y];
}

__global__ void plainly(const float* in, float* out, int rows, int cols) {
    const int row = blockIdx.y * 32 + threadIdx.x, column = blockIdx.x * 32 + threadIdx.y;
    if (row < rows && column < cols) out[column * rows + row] = in[row * cols + column];
}

extern "C" void solve(const float* in, float* out, int rows, int cols) {
    PFN_cuTensorMapEncodeTiled_v12000 encode;
    cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", (void**)&encode, cudaEnableDefault);
    CUtensorMap map;
    const cuuint64_t extents[] = {(cuuint64_t)cols, (cuuint64_t)rows}, strides[] = {cols * sizeof(float)};
    const cuuint32_t box[] = {32, 32}, steps[] = {1, 1};
    const dim3 grid((cols + 31) / 32, (rows + 31) / 32), block(32, 32);
    if (encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, (void*)in, extents, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
               CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS) {
        by_tiles<<<grid, block>>>(map, out, rows, cols);
    } else {
        plainly<<<grid, block>>>(in, out, rows, cols);
    }
}

// depth: full
