// Uses each part of the runtime rightly, and exits with the number on standard input.
#include <cooperative_groups.h>

#include <cstdlib>
#include <thread>
#include <vector>

#include "../expect.h"
#include "scale.cuh"

extern "C" int read_number();

static __constant__ int weights[4] = {1, 2, 3, 4};
static __device__ int total[2];
__managed__ int visits = 5;

struct Node {
    Node* next;
    int value;
};

__global__ void greet(int number) { printf("device %d %s\n", number, GREETING); }
__global__ void visit() { total[1] = weights[0] + weights[3], atomicAdd(&visits, 1); }
__global__ void count(int* counter) { ++*counter; }
__global__ void walk(Node* node) {
    for (; node->next; node = node->next) node->next->value += node->value;
}
__global__ void rotate(int* data) {
    int next = data[(blockIdx.x + 1) % gridDim.x];
    cooperative_groups::this_grid().sync();
    data[blockIdx.x] = next;
}
// A store of the value that is there already races with nothing.
__global__ void restate(float* data, float* out) {
    if (blockIdx.x == 0) data[2] = 4;
    __syncthreads();
    out[blockIdx.x] = data[1 + blockIdx.x];
}
__global__ void keep(int** place) { *place = new int(7); }
__global__ void fetch(int** place, int* out) { *out = **place; }

void printing() {
    greet<<<1, 1>>>(1);
    printf("host, before the kernel is waited for\n");
    OK(cudaDeviceSynchronize());
    printf("host, after\n");
}

void properties() {
    cudaDeviceProp p;
    int devices = 0, warp = 0, blocks = 0, grid = 0, block = 0;
    size_t free = 0, all = 0;
    OK(cudaGetDeviceCount(&devices));
    OK(cudaSetDevice(0));
    OK(cudaGetDeviceProperties(&p, 0));
    OK(cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, 0));
    EXPECT(devices >= 1 && warp == 32 && p.maxThreadsPerBlock == 1024 && p.sharedMemPerBlock == 49152 && p.managedMemory && p.name[0]);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 256, 0));
    EXPECT(blocks * 256 == p.maxThreadsPerMultiProcessor);
    OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, count));
    EXPECT(grid * block == p.multiProcessorCount * p.maxThreadsPerMultiProcessor);
    OK(cudaMemGetInfo(&free, &all));
    EXPECT(free > 0 && free <= all);
}

void copies(int n) {
    std::vector<float> host(n);
    for (int i = 0; i < n; ++i) host[i] = i;
    float *a, *b;
    size_t bytes = n * sizeof(float), pitch;
    OK(cudaMalloc(&a, bytes));
    OK(cudaMalloc(&b, bytes));
    OK(cudaMemcpy(a, host.data(), bytes, cudaMemcpyHostToDevice));
    scale<<<(n + 127) / 128, 128>>>(a, 2.0f, n);
    OK(cudaMemcpy(b, a, bytes, cudaMemcpyDeviceToDevice));
    OK(cudaMemset(b, 0, 2 * sizeof(float)));
    printf("weighted sum %g\n", weighted_sum(b, n));
    restate<<<2, 1>>>(b, a);
    OK(cudaMemcpy(host.data(), b, bytes, cudaMemcpyDefault));
    OK(cudaMemcpy(host.data(), host.data() + n - 1, sizeof(float), cudaMemcpyHostToHost));
    EXPECT(host[0] == 2 * (n - 1) && host[1] == 0 && host[2] == 4);

    char *rows, text[] = "abcdef", back[] = "........";
    OK(cudaMallocPitch(&rows, &pitch, 3, 2));
    OK(cudaMemcpy2D(rows, pitch, text, 3, 3, 2, cudaMemcpyHostToDevice));
    OK(cudaMemset2D(rows + 1, pitch, '-', 1, 2));
    OK(cudaMemcpy2D(back, 4, rows, pitch, 3, 2, cudaMemcpyDeviceToHost));
    printf("pitch %zu, rows %s\n", pitch, back);
    cudaMemcpy3DParms volume = {};
    volume.extent = make_cudaExtent(1, 2, 2);
    OK(cudaMalloc3D(&volume.dstPtr, make_cudaExtent(2, 2, 2)));
    OK(cudaMemset3D(volume.dstPtr, '+', make_cudaExtent(2, 2, 2)));
    volume.srcPtr = make_cudaPitchedPtr(text, 1, 1, 2);
    volume.dstPos = make_cudaPos(1, 0, 0);
    volume.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&volume));
    OK(cudaMemcpy2D(back, 2, volume.dstPtr.ptr, volume.dstPtr.pitch, 2, 4, cudaMemcpyDeviceToHost));
    printf("volume %s\n", back);
    OK(cudaFree(a));
    OK(cudaFree(b));
    OK(cudaFree(rows));
}

void symbols() {
    int ten = 10, sum = 0, *address;
    size_t size;
    OK(cudaMemcpyToSymbol(weights, &ten, sizeof ten, 3 * sizeof(int)));
    visits += 10;
    visit<<<1, 1>>>();
    OK(cudaGetSymbolAddress((void**)&address, total));
    OK(cudaGetSymbolSize(&size, total));
    OK(cudaMemcpy(&sum, address + 1, sizeof sum, cudaMemcpyDeviceToHost));
    printf("symbols %d %zu %d\n", sum, size, visits);
}

void shared_with_the_host() {
    Node* list = nullptr;
    for (int i = 1; i <= 100; ++i) {
        Node* node;
        OK(cudaMallocManaged(&node, sizeof(Node)));
        *node = {list, i};
        list = node;
    }
    walk<<<1, 1>>>(list);
    OK(cudaDeviceSynchronize());
    while (Node* next = list->next) {
        OK(cudaFree(list));
        list = next;
    }
    int *pinned, *mapped;
    OK(cudaHostAlloc(&pinned, 4 * sizeof(int), cudaHostAllocMapped));
    OK(cudaHostGetDevicePointer(&mapped, pinned, 0));
    for (int i = 0; i < 4; ++i) pinned[i] = i;
    void* args[] = {&mapped};
    OK(cudaLaunchCooperativeKernel((void*)rotate, 4, 1, args));
    OK(cudaDeviceSynchronize());
    printf("list %d, rotated %d %d\n", list->value, pinned[0], pinned[3]);
    cudaPointerAttributes about;
    OK(cudaPointerGetAttributes(&about, list));
    EXPECT(about.type == cudaMemoryTypeManaged && about.hostPointer == list && about.devicePointer == list);
    OK(cudaPointerGetAttributes(&about, pinned + 1));
    EXPECT(about.type == cudaMemoryTypeHost);
    OK(cudaPointerGetAttributes(&about, args));
    EXPECT(about.type == cudaMemoryTypeUnregistered);
    OK(cudaFreeHost(pinned));
}

void streams_and_events() {
    const size_t bytes = 8 << 20;
    int *host, *device;
    cudaStream_t first, second;
    cudaEvent_t start, copied, stop;
    OK(cudaMallocHost(&host, bytes));
    OK(cudaStreamCreate(&first));
    OK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    for (cudaEvent_t* event : {&start, &copied, &stop}) OK(cudaEventCreate(event));
    OK(cudaMallocAsync(&device, bytes, first));
    host[0] = 1000;
    OK(cudaEventRecord(start, first));
    OK(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, first));
    OK(cudaEventRecord(copied, first));
    OK(cudaStreamWaitEvent(second, copied));
    for (int i = 0; i < 2000; ++i) count<<<1, 1, 0, second>>>(device);
    OK(cudaEventRecord(stop, second));
    OK(cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost, second));
    OK(cudaLaunchHostFunc(second, [](void* counter) { printf("counted to %d\n", *(int*)counter); }, host));
    OK(cudaStreamSynchronize(second));
    OK(cudaEventQuery(stop));
    float copying, launching;
    OK(cudaEventElapsedTime(&copying, start, copied));
    OK(cudaEventElapsedTime(&launching, copied, stop));
    // No bus is faster than 500 GB/s, and no launch shorter than half a microsecond.
    EXPECT(copying > bytes / 500e6 && launching > 1);
    OK(cudaFreeAsync(device, second));
    OK(cudaEventDestroy(start));
    OK(cudaStreamDestroy(first));
}

void threads_and_the_heap() {
    int** place;
    int results[2];
    OK(cudaMalloc(&place, sizeof(int*)));
    keep<<<1, 1>>>(place);
    auto work = [&](int* result) {
        int* out;
        OK(cudaMalloc(&out, sizeof(int)));
        fetch<<<1, 1>>>(place, out);
        OK(cudaMemcpy(result, out, sizeof(int), cudaMemcpyDeviceToHost));
    };
    std::thread one(work, results), other(work, results + 1);
    one.join();
    other.join();
    printf("threads %d %d\n", results[0], results[1]);
}

int main(int, char** argv) {
    printing();
    properties();
    copies(atoi(argv[1]));
    symbols();
    shared_with_the_host();
    streams_and_events();
    threads_and_the_heap();
    int ends[2];
    OK(cudaDeviceReset());
    OK(cudaMemcpyFromSymbol(ends, weights, sizeof ends, sizeof ends));
    printf("after a reset %d\n%s\n", ends[1], argv[2]);
    greet<<<1, 1>>>(2);
    return read_number();
}
