// The one device, its properties, and errors.
#pragma once

#include "wire.h"

API cudaGetDeviceCount(int* count) {
    *count = 1;
    return cudaSuccess;
}

API cudaGetDevice(int* device) {
    *device = 0;
    return cudaSuccess;
}

API cudaSetDevice(int device) { return device ? tell("fail", cudaErrorInvalidDevice) : cudaSuccess; }

API cudaRuntimeGetVersion(int* version) {
    *version = CUDART_VERSION;
    return cudaSuccess;
}

API cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

API cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    if (cudaError_t error = cudaSetDevice(device)) return error;
    return ask(value, "device attribute", attribute);
}

API cudaGetDeviceProperties(cudaDeviceProp* p, int device) {
    if (cudaError_t error = cudaSetDevice(device)) return error;
    Call call("device properties", {});
    if (cudaError_t error = call.answer()) return error;
    const word values_bytes = call.reply.words[1];
    int* const values = (int*)alloca(values_bytes);
    memset(p, 0, sizeof *p);
    call.receive(values, values_bytes);
    call.receive(p->name, call.reply.bytes - values_bytes);
    p->totalGlobalMem = call.reply.words[0];
    p->sharedMemPerBlock = values[cudaDevAttrMaxSharedMemoryPerBlock];
    p->regsPerBlock = values[cudaDevAttrMaxRegistersPerBlock];
    p->warpSize = values[cudaDevAttrWarpSize];
    p->memPitch = values[cudaDevAttrMaxPitch];
    p->maxThreadsPerBlock = values[cudaDevAttrMaxThreadsPerBlock];
    p->maxThreadsDim[0] = values[cudaDevAttrMaxBlockDimX];
    p->maxThreadsDim[1] = values[cudaDevAttrMaxBlockDimY];
    p->maxThreadsDim[2] = values[cudaDevAttrMaxBlockDimZ];
    p->maxGridSize[0] = values[cudaDevAttrMaxGridDimX];
    p->maxGridSize[1] = values[cudaDevAttrMaxGridDimY];
    p->maxGridSize[2] = values[cudaDevAttrMaxGridDimZ];
    p->totalConstMem = values[cudaDevAttrTotalConstantMemory];
    p->major = values[cudaDevAttrComputeCapabilityMajor];
    p->minor = values[cudaDevAttrComputeCapabilityMinor];
    p->textureAlignment = values[cudaDevAttrTextureAlignment];
    p->texturePitchAlignment = values[cudaDevAttrTexturePitchAlignment];
    p->multiProcessorCount = values[cudaDevAttrMultiProcessorCount];
    p->integrated = values[cudaDevAttrIntegrated];
    p->canMapHostMemory = values[cudaDevAttrCanMapHostMemory];
    p->concurrentKernels = values[cudaDevAttrConcurrentKernels];
    p->ECCEnabled = values[cudaDevAttrEccEnabled];
    p->asyncEngineCount = values[cudaDevAttrAsyncEngineCount];
    p->unifiedAddressing = values[cudaDevAttrUnifiedAddressing];
    p->memoryBusWidth = values[cudaDevAttrGlobalMemoryBusWidth];
    p->l2CacheSize = values[cudaDevAttrL2CacheSize];
    p->persistingL2CacheMaxSize = values[cudaDevAttrMaxPersistingL2CacheSize];
    p->accessPolicyMaxWindowSize = values[cudaDevAttrMaxAccessPolicyWindowSize];
    p->maxThreadsPerMultiProcessor = values[cudaDevAttrMaxThreadsPerMultiProcessor];
    p->maxBlocksPerMultiProcessor = values[cudaDevAttrMaxBlocksPerMultiprocessor];
    p->sharedMemPerMultiprocessor = values[cudaDevAttrMaxSharedMemoryPerMultiprocessor];
    p->sharedMemPerBlockOptin = values[cudaDevAttrMaxSharedMemoryPerBlockOptin];
    p->reservedSharedMemPerBlock = values[cudaDevAttrReservedSharedMemoryPerBlock];
    p->regsPerMultiprocessor = values[cudaDevAttrMaxRegistersPerMultiprocessor];
    p->streamPrioritiesSupported = values[cudaDevAttrStreamPrioritiesSupported];
    p->globalL1CacheSupported = values[cudaDevAttrGlobalL1CacheSupported];
    p->localL1CacheSupported = values[cudaDevAttrLocalL1CacheSupported];
    p->managedMemory = values[cudaDevAttrManagedMemory];
    p->concurrentManagedAccess = values[cudaDevAttrConcurrentManagedAccess];
    p->computePreemptionSupported = values[cudaDevAttrComputePreemptionSupported];
    p->cooperativeLaunch = values[cudaDevAttrCooperativeLaunch];
    p->clusterLaunch = values[cudaDevAttrClusterLaunch];
    p->memoryPoolsSupported = values[cudaDevAttrMemoryPoolsSupported];
#if CUDART_VERSION < 13000
    p->clockRate = values[cudaDevAttrClockRate];
    p->memoryClockRate = values[cudaDevAttrMemoryClockRate];
    p->deviceOverlap = values[cudaDevAttrGpuOverlap];
    p->kernelExecTimeoutEnabled = values[cudaDevAttrKernelExecTimeout];
    p->computeMode = values[cudaDevAttrComputeMode];
    p->singleToDoublePrecisionPerfRatio = values[cudaDevAttrSingleToDoublePrecisionPerfRatio];
#endif
    return cudaSuccess;
}

// These tune a context, which is not the caller's.
API cudaSetDeviceFlags(unsigned) { return cudaSuccess; }
API cudaDeviceSetLimit(cudaLimit, size_t) { return cudaSuccess; }
API cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
API cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
API cudaCtxResetPersistingL2Cache() { return cudaSuccess; }

API cudaGetLastError() { return tell("last error", true); }
API cudaPeekAtLastError() { return tell("last error", false); }

namespace warpcup {

// Texts are kept for good, as their callers expect.
inline const char* error_text(cudaError_t error, bool name) {
    const unsigned codes = 1024;
    static char* texts[2][codes];
    char*& text = texts[name][(unsigned)error < codes ? error : codes - 1];
    if (!text) {
        Call call("error text", {(word)error, name});
        call.answer();
        text = (char*)calloc(call.reply.bytes + 1, 1);
        call.receive(text, call.reply.bytes);
    }
    return text;
}

}  // namespace warpcup

extern "C" const char* cudaGetErrorString(cudaError_t error) { return error_text(error, false); }
extern "C" const char* cudaGetErrorName(cudaError_t error) { return error_text(error, true); }
