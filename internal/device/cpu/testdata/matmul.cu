// The source of matmul.nvrtc.ptx and matmul.nvcc.ptx, which were compiled for
// sm_90a with -lineinfo under this name. The two compilers address shared
// memory through registers of different widths.

#define MATMUL(name) extern "C" __global__ void name(const float* A, const float* B, float* C, int n)

__device__ __noinline__ float dot(const float* a, const float* b, int n, int from, int to, int step) {
    float sum = 0.0f;
#pragma unroll 1
    for (int p = from; p < to; p += step) {
        sum += a[p] * __ldg(b + p * n);
    }
    return sum;
}

__device__ void element(const float* A, const float* B, float* C, int n, int row, int col) {
    if (row >= n || col >= n) return;
    float sum = 0.0f;
    for (int p = 0; p < n; ++p) {
        sum += A[row * n + p] * B[p * n + col];
    }
    C[row * n + col] = sum;
}

MATMUL(naive) {
    element(A, B, C, n, blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
}

MATMUL(coalesced) {
    element(A, B, C, n, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.x * blockDim.x + threadIdx.x);
}

MATMUL(tiled) {
    __shared__ float left[32][32];
    __shared__ float right[32][32];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int row = blockIdx.y * 32 + y;
    int col = blockIdx.x * 32 + x;
    float sum = 0.0f;
    for (int base = 0; base < n; base += 32) {
        left[y][x] = row < n && base + x < n ? A[row * n + base + x] : 0.0f;
        right[y][x] = col < n && base + y < n ? B[(base + y) * n + col] : 0.0f;
        __syncthreads();
        for (int p = 0; p < 32; ++p) {
            sum += left[y][p] * right[p][x];
        }
        __syncthreads();
    }
    if (row < n && col < n) C[row * n + col] = sum;
}

// 16×16 threads compute a 64×64 tile with float4s, in 8192 bytes of dynamic shared memory.
MATMUL(registers) {
    extern __shared__ float4 tiles[];
    float* left = (float*)tiles;
    float4* right = tiles + 256;
    int x = threadIdx.x;
    int y = threadIdx.y;
    int t = y * 16 + x;
    float4 sum[4] = {};
    for (int base = 0; base < n; base += 16) {
        tiles[t] = *(const float4*)(A + (blockIdx.y * 64 + t / 4) * n + base + t % 4 * 4);
        right[t] = *(const float4*)(B + (base + y) * n + blockIdx.x * 64 + x * 4);
        __syncthreads();
#pragma unroll 4
        for (int p = 0; p < 16; ++p) {
            float4 b = right[p * 16 + x];
            for (int i = 0; i < 4; ++i) {
                float a = left[(y * 4 + i) * 16 + p];
                sum[i] = make_float4(sum[i].x + a * b.x, sum[i].y + a * b.y, sum[i].z + a * b.z, sum[i].w + a * b.w);
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < 4; ++i) {
        *(float4*)(C + (blockIdx.y * 64 + y * 4 + i) * n + blockIdx.x * 64 + x * 4) = sum[i];
    }
}

// A warp for each element, and a share of the sum for each blockIdx.z.
MATMUL(split) {
    int col = blockIdx.x * blockDim.y + threadIdx.y;
    if (col >= n) return;
    float sum = dot(A + blockIdx.y * n, B + col, n, blockIdx.z * 32 + threadIdx.x, n, gridDim.z * 32);
    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(~0u, sum, distance);
    }
    if (threadIdx.x == 0) atomicAdd(C + blockIdx.y * n + col, sum);
}

MATMUL(chatty) {
    printf("%d.%u %-3s|%6.2f %g %llx %c %d%%\n", blockIdx.x, threadIdx.x, "ab", n / 8.0f, 1e-7, 1LL << 40, 'z', -n);
}
