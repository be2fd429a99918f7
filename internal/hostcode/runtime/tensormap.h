// The one call of the driver's that a host function needs, by name or through an entry point.
#pragma once

#include <cuda.h>

#include "wire.h"

extern "C" CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* start,
                                           const cuuint64_t* extents, const cuuint64_t* strides, const cuuint32_t* box,
                                           const cuuint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                           CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
    struct {
        cuuint64_t extents[5], strides[5];
        cuuint32_t box[5], steps[5];
    } axes = {};
    for (cuuint32_t i = 0; i < rank && i < 5; ++i) {
        axes.extents[i] = extents[i];
        axes.strides[i] = i + 1 < rank ? strides[i] : 0;
        axes.box[i] = box[i];
        axes.steps[i] = steps[i];
    }
    memset(map, 0, sizeof *map);
    Call call("tensor map", {(word)start, rank, type, interleave, swizzle, promotion, fill}, sizeof axes);
    call.send(&axes, sizeof axes);
    if (call.answer()) return CUDA_ERROR_INVALID_VALUE;
    memcpy(map, call.reply.words, sizeof(word));
    return CUDA_SUCCESS;
}

extern "C" CUresult cuInit(unsigned) { return CUDA_SUCCESS; }

extern "C" CUresult cuGetErrorString(CUresult error, const char** text) {
    *text = cudaGetErrorString((cudaError_t)error);
    return CUDA_SUCCESS;
}

extern "C" CUresult cuGetErrorName(CUresult error, const char** name) {
    *name = error == CUDA_SUCCESS ? "CUDA_SUCCESS" : "CUDA_ERROR_INVALID_VALUE";
    return CUDA_SUCCESS;
}

API cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned, unsigned long long,
                                     cudaDriverEntryPointQueryResult* result) {
    if (strcmp(name, "cuTensorMapEncodeTiled") != 0) {
        Call call("lacks", {}, strlen(name));
        call.send(name, strlen(name));
        return call.answer();
    }
    *function = (void*)cuTensorMapEncodeTiled;
    if (result) *result = cudaDriverEntryPointSuccess;
    return cudaSuccess;
}

API cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags, cudaDriverEntryPointQueryResult* result) {
    return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, result);
}
