// Tells of the launches that fail. The linker's --wrap puts these functions between a program and its CUDA runtime, whichever that is.
//
// It needs no CUDA header, so that one text serves every release: an error is an int, and a handle a pointer.
#include <cxxabi.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>
#include <string>

namespace {

struct Dim3 {
    unsigned x, y, z;
};

// The start of cudaLaunchConfig_t.
struct Config {
    Dim3 grid, block;
    size_t shared;
};

}  // namespace

#define LAUNCH_PARAMETERS const void *kernel, Dim3 grid, Dim3 block, void **args, size_t shared, void *stream

extern "C" {
int __real_cudaGetLastError();
int __real_cudaPeekAtLastError();
int __real_cudaDeviceReset();
const char *__real_cudaGetErrorName(int);
const char *__real_cudaGetErrorString(int);
void __real___cudaRegisterFunction(void **, const char *, char *, const char *, int, void *, void *, void *, void *, int *);
int cudaDeviceSynchronize();
// Weak, as not every release has them.
__attribute__((weak)) int __real___cudaGetKernel(void **, const void *);
// Only the CPU device's runtime has this. It says whether the checks found an error that a GPU would not report.
__attribute__((weak)) bool warpcupFoundErrors();
// Only a program whose timeline is recorded on a GPU has this.
__attribute__((weak)) void warpcupLaunched();
}

namespace {

constexpr int invalidValue = 1, invalidConfiguration = 9, outOfResources = 701, cooperativeTooLarge = 720;

struct Watch {
    std::recursive_mutex mutex;
    // names has each kernel's symbol, by its host function and by its handle.
    std::map<const void *, const char *> names;
    std::set<std::pair<const void *, int>> told;
    // failed has the errors of launches, and seen those that the program has fetched or looked up.
    std::set<int> failed, seen;
    bool launched = false;
    // owner is the process that has its handler of exit, which a forked child must not run.
    pid_t owner = 0;
};

// It is never destroyed, since a program's destructors may launch.
Watch &watch() {
    static Watch *w = new Watch;
    return *w;
}

struct Lock : std::lock_guard<std::recursive_mutex> {
    Lock() : lock_guard(watch().mutex) {}
};

// These spoil the context, so that every later call returns them.
bool isFault(int error) { return error == 700 || error == 702 || error == 710 || (error >= 714 && error <= 719); }

int see(int error) {
    Lock lock;
    watch().seen.insert(error);
    return error;
}

std::string nameOf(const void *kernel) {
    const char *symbol = watch().names[kernel];
    if (!symbol) return "a kernel";
    char *plain = abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr);
    std::string name = plain ? plain : symbol;
    free(plain);
    if (name.back() == ')') name.erase(name.rfind('('));
    if (name.rfind("void ", 0) == 0) name.erase(0, 5);
    return name.substr(0, 200);
}

const char *adviceFor(int error, const Config &c) {
    if (error == cooperativeTooLarge) return "; all blocks of a cooperative launch must fit on the GPU at once";
    if (error == outOfResources) return "; the block needs more registers or threads than the kernel may have, so make it smaller";
    if (error != invalidValue && error != invalidConfiguration) return "";
    if (!c.grid.x || !c.grid.y || !c.grid.z || !c.block.x || !c.block.y || !c.block.z) return "; no extent may be 0, so round up";
    if (double(c.block.x) * c.block.y * c.block.z > 1024 || c.block.z > 64) return "; a block has at most 1024 threads, and 64 along z";
    if (c.grid.x > 0x7fffffff || c.grid.y > 65535 || c.grid.z > 65535) return "; a grid has at most 65535 blocks along y and z";
    return c.shared ? "; more than 48 KiB of shared memory needs cudaFuncSetAttribute first" : "";
}

// Waits for the kernels that still run, which also brings out what they print, and tells of a fault that the program has not.
void settle() {
    Lock lock;
    Watch &w = watch();
    if (!w.launched && !warpcupFoundErrors) return;
    w.launched = false;
    int error = cudaDeviceSynchronize();
    if (!isFault(error) || w.seen.count(error)) return;
    w.failed.insert(error);
    fflush(stdout);
    fprintf(stderr, "warpcup: a kernel failed, and the program did not say how: %s (%s)%s\n", __real_cudaGetErrorString(error),
            __real_cudaGetErrorName(error), warpcupFoundErrors ? "" : "; --device cpu names the line");
}

void finish(int status, void *) {
    if (getpid() != watch().owner) return;
    settle();
    bool unheeded = warpcupFoundErrors && warpcupFoundErrors();
    {
        Lock lock;
        for (int error : watch().failed) unheeded |= !watch().seen.count(error);
    }
    // The C library goes on with the remaining handlers, and ends with the later status.
    if (status == 0 && unheeded) exit(1);
}

// Called after the runtime has registered its own handler, so that this one runs first.
void watchExit() {
    if (!watch().owner && on_exit(finish, nullptr) == 0) watch().owner = getpid();
}

// On the CPU device, cuBLAS can fail with no launch of the program's.
__attribute__((constructor(102))) void start() {
    if (warpcupFoundErrors) watchExit();
}

int launched(int error, const void *kernel, const Config &c) {
    Lock lock;
    Watch &w = watch();
    w.launched = true;
    if (warpcupLaunched && !error) warpcupLaunched();
    watchExit();
    if (!error || isFault(error)) return error;
    w.failed.insert(error);
    w.seen.erase(error);
    // The CPU device says this itself, with the line.
    if (!warpcupFoundErrors && w.told.insert({kernel, error}).second) {
        fflush(stdout);
        fprintf(stderr, "warpcup: error: the launch of %s failed with %s (%s): its grid is (%u, %u, %u) and its block (%u, %u, %u)%s\n",
                nameOf(kernel).c_str(), __real_cudaGetErrorName(error), __real_cudaGetErrorString(error), c.grid.x, c.grid.y, c.grid.z,
                c.block.x, c.block.y, c.block.z, adviceFor(error, c));
    }
    return error;
}

}  // namespace

#define WRAP_LAUNCH(name)                                                                                         \
    __attribute__((weak)) int __real_##name(LAUNCH_PARAMETERS);                                                   \
    int __wrap_##name(LAUNCH_PARAMETERS) {                                                                        \
        return launched(__real_##name(kernel, grid, block, args, shared, stream), kernel, {grid, block, shared}); \
    }

#define WRAP_CONFIGURED_LAUNCH(name)                                                                              \
    __attribute__((weak)) int __real_##name(const Config *, const void *, void **);                               \
    int __wrap_##name(const Config *config, const void *kernel, void **args) {                                    \
        return launched(__real_##name(config, kernel, args), kernel, config ? *config : Config{});                \
    }

extern "C" {

WRAP_LAUNCH(__cudaLaunchKernel)
WRAP_LAUNCH(__cudaLaunchKernel_ptsz)
WRAP_LAUNCH(cudaLaunchKernel)
WRAP_LAUNCH(cudaLaunchKernel_ptsz)
WRAP_LAUNCH(cudaLaunchCooperativeKernel)
WRAP_LAUNCH(cudaLaunchCooperativeKernel_ptsz)
WRAP_CONFIGURED_LAUNCH(cudaLaunchKernelExC)
WRAP_CONFIGURED_LAUNCH(cudaLaunchKernelExC_ptsz)

void __wrap___cudaRegisterFunction(void **module, const char *function, char *deviceFunction, const char *symbol, int threadLimit,
                                   void *thread, void *block, void *blockDim, void *gridDim, int *warpSize) {
    __real___cudaRegisterFunction(module, function, deviceFunction, symbol, threadLimit, thread, block, blockDim, gridDim, warpSize);
    Lock lock;
    watch().names[function] = symbol;
}

int __wrap___cudaGetKernel(void **handle, const void *function) {
    int error = __real___cudaGetKernel(handle, function);
    Lock lock;
    if (!error) watch().names[*handle] = watch().names[function];
    return error;
}

int __wrap_cudaGetLastError() { return see(__real_cudaGetLastError()); }
int __wrap_cudaPeekAtLastError() { return see(__real_cudaPeekAtLastError()); }
const char *__wrap_cudaGetErrorName(int error) { return __real_cudaGetErrorName(see(error)); }
const char *__wrap_cudaGetErrorString(int error) { return __real_cudaGetErrorString(see(error)); }

int __wrap_cudaDeviceReset() {
    settle();
    return __real_cudaDeviceReset();
}
}
