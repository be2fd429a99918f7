// warpcup: challenge=vector-add
// Each block of a pair reads the other's shared memory, and a second kernel starts early.
// size: 100003
// expect on gpu: accepted
// expect on cpu: unsupported unsupported
#include <cooperative_groups.h>

__global__ void swap(const float* a, float* c, int n) {
    __shared__ float held[256];
    const auto cluster = cooperative_groups::this_cluster();
    const int theirs = (blockIdx.x ^ 1) * 256 + threadIdx.x, mine = blockIdx.x * 256 + threadIdx.x;
    if (theirs < n) held[threadIdx.x] = a[theirs];
    cluster.sync();
    if (mine < n) c[mine] = cluster.map_shared_rank(held, cluster.block_rank() ^ 1)[threadIdx.x];
    cluster.sync();
}

__global__ void add(const float* b, float* c, int n) {
    const int i = blockIdx.x * 256 + threadIdx.x;
    cudaGridDependencySynchronize();
    if (i < n) c[i] += b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {2, 1, 1};
    const cudaLaunchConfig_t config = {dim3((n + 511) / 512 * 2), dim3(256), 0, 0, &attribute, 1};
    cudaLaunchKernelEx(&config, swap, a, c, n);
    attribute = {cudaLaunchAttributeProgrammaticStreamSerialization};
    attribute.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchKernelEx(&config, add, b, c, n);
}

// depth: full
