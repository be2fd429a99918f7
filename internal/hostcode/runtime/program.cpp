// The library for a whole program. It starts warpcup as the other end of its wire, and shares an arena of memory with it.
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "blas.h"
#include "kernels.h"
#include "shared.h"
#include "streams.h"
#include "volumes.h"

// The path of warpcup is written over this text once the program is linked.
char warpcup_path[4096] = "/the path of warpcup goes here";

namespace {

pid_t server, owner;

// What kernels print goes through the program's own buffers, in order with the rest.
void take_news() {
    bool ends;
    {
        Call call("news", {});
        call.answer();
        const word printed = call.reply.words[0];
        char* const text = (char*)malloc(call.reply.bytes + 1);
        call.receive(text, call.reply.bytes);
        fwrite(text, 1, printed, stdout);
        fwrite(text + printed, 1, call.reply.bytes - printed, stderr);
        free(text);
        ends = call.reply.words[1];
    }
    if (!ends) return;
    fflush(nullptr);
    _exit(1);
}

[[noreturn]] void give_up(const char* doing, int error) {
    fprintf(stderr, "this program was built for warpcup's CPU device, and cannot %s: %s\n", doing, strerror(error));
    _exit(2);
}

// Keeps a descriptor clear of those that warpcup is given.
int set_aside(int descriptor) {
    const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, 16);
    if (moved < 0) give_up("open a file", errno);
    close(descriptor);
    return moved;
}

// This runs before the program's own constructors, which register its kernels.
__attribute__((constructor(101))) void start() {
    // Only the pages that are used take memory.
    size_t bytes = 32ull << 30;
    const int arena = set_aside(memfd_create("warpcup", 0));
    void* base;
    while ((base = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, arena, 0)) == MAP_FAILED && bytes) bytes /= 2;
    int ends[2];
    if (base == MAP_FAILED || ftruncate(arena, bytes) || socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) give_up("share memory with it", errno);
    madvise(base, bytes, MADV_DONTDUMP);
    wire = set_aside(ends[0]);
    const int other = set_aside(ends[1]);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, other, 3);
    posix_spawn_file_actions_adddup2(&actions, arena, 4);
    char address[32];
    snprintf(address, sizeof address, "%llu", (word)base);
    const char* const args[] = {"warpcup", WARPCUP_COMMAND, WARPCUP_EDITION, address, nullptr};
    int error = posix_spawn(&server, warpcup_path, &actions, nullptr, (char**)args, environ);
    if (error) error = posix_spawnp(&server, "warpcup", &actions, nullptr, (char**)args, environ);
    if (error) give_up("start warpcup, which must be where it was then, or on PATH", error);
    posix_spawn_file_actions_destroy(&actions);
    close(other);
    close(arena);
    owner = getpid();
    on_news = take_news;
}

// Other threads wait from here until the process ends.
__attribute__((destructor(101))) void stop() {
    if (getpid() != owner || pthread_mutex_trylock(&wire_mutex) != 0) return;
    shutdown(wire, SHUT_RDWR);
    waitpid(server, nullptr, 0);
}

}  // namespace

// Names the call, and ends the program.
extern "C" int warpcupLacks(const char* name) {
    Call call("lacks", {}, strlen(name));
    call.send(name, strlen(name));
    return call.answer();
}

extern "C" bool warpcupFoundErrors() {
    word count = 0;
    ask(&count, "found errors");
    return count > 0;
}

API cudaDeviceReset() { return tell("reset"); }

// Work is done when it is queued, so a callback's turn has always come.
API cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    if (cudaStreamSynchronize(stream) == cudaSuccess) function(data);
    return cudaSuccess;
}

API cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned) {
    callback(stream, cudaStreamSynchronize(stream), data);
    return cudaSuccess;
}

API cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
    *status = cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

// These are the CPU device's own, whatever was set.
API cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    *value = 0;
    if (limit == cudaLimitStackSize) *value = 8 << 10;
    if (limit == cudaLimitPrintfFifoSize) *value = 1 << 20;
    if (limit == cudaLimitMallocHeapSize) *value = 8 << 20;
    return cudaSuccess;
}

API cudaChooseDevice(int* device, const cudaDeviceProp*) { return cudaGetDevice(device); }
API cudaInitDevice(int device, unsigned, unsigned) { return cudaSetDevice(device); }

API cudaDeviceCanAccessPeer(int* can, int device, int peer) {
    *can = 0;
    return cudaSetDevice(device | peer);
}

API cudaProfilerStart() { return cudaSuccess; }
API cudaProfilerStop() { return cudaSuccess; }

API cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* kernel, int blocks, int threads) {
    cudaDeviceProp properties;
    cudaFuncAttributes attributes;
    if (cudaError_t error = cudaGetDeviceProperties(&properties, 0)) return error;
    if (cudaError_t error = cudaFuncGetAttributes(&attributes, kernel)) return error;
    const cudaOccDeviceProp device = properties;
    const cudaOccFuncAttributes function = attributes;
    const cudaOccDeviceState state;
    if (cudaOccAvailableDynamicSMemPerBlock(bytes, &device, &function, &state, blocks, threads)) return tell("fail", cudaErrorInvalidValue);
    return cudaSuccess;
}
