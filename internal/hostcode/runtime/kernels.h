// Registering kernels and variables, launching, and what can be asked or set about a kernel.
#pragma once

#include <cuda_occupancy.h>

#include "device.h"

namespace warpcup {

// What <<<...>>> leaves for the launch. Its arguments are computed in between, and may launch others.
struct Configuration {
    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
    Stack site;
};

const int most_nested = 8;
static __thread char configurations[most_nested][sizeof(Configuration)] __attribute__((aligned(8)));
static __thread int nesting;
// Where <<<...>>> stands, from when its kernel's stub has taken the configuration until it launches.
static __thread const Stack* pending_site;

inline Configuration& configuration(int level) { return *(Configuration*)configurations[level % most_nested]; }

struct Manner {
    word cooperative = 0, early = 0;
    dim3 cluster = dim3(0, 0, 0);
};

inline cudaError_t launch(const void* kernel, dim3 grid, dim3 block, void** args, size_t shared, cudaStream_t stream,
                          const Manner& manner, const Stack* site = nullptr) {
    word* widths;
    word count, bytes = 0;
    {
        Call call("parameters", {(word)kernel}, 0, site);
        if (cudaError_t error = call.answer()) return error;
        count = call.reply.bytes / sizeof(word);
        widths = (word*)alloca(call.reply.bytes);
        call.receive(widths, call.reply.bytes);
    }
    for (word i = 0; i < count; ++i) bytes += widths[i];
    char* const packed = (char*)alloca(bytes);
    for (word i = 0, at = 0; i < count; at += widths[i++]) memcpy(packed + at, args[i], widths[i]);

    Call call("launch",
              {(word)kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared, (word)stream, manner.cooperative, manner.early,
               manner.cluster.x, manner.cluster.y, manner.cluster.z},
              bytes, site);
    call.send(packed, bytes);
    return call.answer();
}

inline void name_symbol(const char* what, void** module, const void* host, const char* name) {
    Call call(what, {(word)module, (word)host}, strlen(name));
    call.send(name, strlen(name));
    call.answer();
}

}  // namespace warpcup

extern "C" void** __cudaRegisterFatBinary(void* wrapper) {
    struct Header {
        unsigned magic;
        unsigned short version, bytes;
        word contents;
    };
    struct Wrapper {
        int magic, version;
        const Header* fatbin;
    };
    const Header* fatbin = ((Wrapper*)wrapper)->fatbin;
    const word bytes = fatbin->bytes + fatbin->contents;
    Call call("module", {(word)wrapper, CUDART_VERSION}, bytes);
    call.send(fatbin, bytes);
    call.answer();
    return (void**)wrapper;
}

extern "C" void __cudaRegisterFatBinaryEnd(void**) {}
extern "C" void __cudaUnregisterFatBinary(void**) {}
extern "C" char __cudaInitModule(void**) { return 1; }

extern "C" void __cudaRegisterFunction(void** module, const char* host, char*, const char* name, int, uint3*, uint3*, dim3*, dim3*, int*) {
    name_symbol("kernel", module, host, name);
}

extern "C" void __cudaRegisterVar(void** module, char* host, char*, const char* name, int, size_t, int, int) {
    name_symbol("variable", module, host, name);
}

extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
    Configuration& c = configuration(nesting++);
    c = {grid, block, shared, stream, Stack()};
    c.site.capture();
    return 0;
}

API __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, void* stream) {
    if (nesting == 0) return tell("fail", cudaErrorMissingConfiguration);
    const Configuration& c = configuration(--nesting);
    *grid = c.grid;
    *block = c.block;
    *shared = c.shared;
    *(cudaStream_t*)stream = c.stream;
    pending_site = &c.site;
    return cudaSuccess;
}

API __cudaGetKernel(const void** handle, const void* kernel) {
    *handle = kernel;
    return cudaSuccess;
}

// The stubs of CUDA 12 call this one, as a program may.
API cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** args, size_t shared, cudaStream_t stream) {
    const Stack* site = pending_site;
    pending_site = nullptr;
    return launch(kernel, grid, block, args, shared, stream, Manner(), site);
}

API __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** args, size_t shared, cudaStream_t stream) {
    return cudaLaunchKernel(kernel, grid, block, args, shared, stream);
}

API cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** args, size_t shared, cudaStream_t stream) {
    Manner manner;
    manner.cooperative = 1;
    return launch(kernel, grid, block, args, shared, stream, manner);
}

// The attributes that are left out are hints.
API cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** args) {
    Manner manner;
    for (unsigned i = 0; i < config->numAttrs; ++i) {
        const cudaLaunchAttributeID id = config->attrs[i].id;
        const cudaLaunchAttributeValue& value = config->attrs[i].val;
        if (id == cudaLaunchAttributeCooperative) manner.cooperative = value.cooperative;
        if (id == cudaLaunchAttributeProgrammaticStreamSerialization) manner.early = value.programmaticStreamSerializationAllowed;
        if (id == cudaLaunchAttributeClusterDimension) manner.cluster = dim3(value.clusterDim.x, value.clusterDim.y, value.clusterDim.z);
    }
    return launch(kernel, config->gridDim, config->blockDim, args, config->dynamicSmemBytes, config->stream, manner);
}

API cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
    return tell("set kernel attribute", kernel, attribute, value);
}

API cudaFuncSetCacheConfig(const void*, cudaFuncCache) { return cudaSuccess; }
API cudaFuncSetSharedMemConfig(const void*, cudaSharedMemConfig) { return cudaSuccess; }

API cudaFuncGetAttributes(cudaFuncAttributes* a, const void* kernel) {
    Call call("kernel attributes", {(word)kernel});
    if (cudaError_t error = call.answer()) return error;
    const word* words = call.reply.words;
    *a = cudaFuncAttributes();
    a->sharedSizeBytes = words[0];
    a->constSizeBytes = words[1];
    a->localSizeBytes = words[2];
    a->maxThreadsPerBlock = words[3];
    a->numRegs = words[4];
    a->ptxVersion = a->binaryVersion = words[5];
    a->maxDynamicSharedSizeBytes = words[6];
    a->preferredShmemCarveout = words[7];
    return cudaSuccess;
}

// The toolkit's own calculator has the rules of every architecture.
API cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads, size_t shared, unsigned) {
    cudaDeviceProp properties;
    cudaFuncAttributes attributes;
    if (cudaError_t error = cudaGetDeviceProperties(&properties, 0)) return error;
    if (cudaError_t error = cudaFuncGetAttributes(&attributes, kernel)) return error;
    const cudaOccDeviceProp device = properties;
    const cudaOccFuncAttributes function = attributes;
    cudaOccDeviceState state;
    state.carveoutConfig = attributes.preferredShmemCarveout;
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state, threads, shared)) {
        return tell("fail", cudaErrorInvalidValue);
    }
    *blocks = result.activeBlocksPerMultiprocessor;
    return cudaSuccess;
}

API cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads, size_t shared) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, shared, 0);
}
