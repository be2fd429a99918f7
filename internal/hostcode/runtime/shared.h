// A program's memory that host and device both reach. It lies in the arena, at one address for both.
#pragma once

#include "kernels.h"
#include "memory.h"

extern "C" int warpcupLacks(const char* name);

API cudaMallocManaged(void** pointer, size_t bytes, unsigned) { return ask(pointer, "malloc shared", bytes, true); }
API cudaMallocHost(void** pointer, size_t bytes) { return ask(pointer, "malloc shared", bytes, false); }
API cudaHostAlloc(void** pointer, size_t bytes, unsigned) { return cudaMallocHost(pointer, bytes); }
API cudaFreeHost(void* pointer) { return tell("free pinned", pointer); }

extern "C" void __cudaRegisterManagedVar(void** module, void** pointer, char*, const char* name, int, size_t, int, int) {
    name_symbol("variable", module, pointer, name);
    ask(pointer, "managed variable", pointer);
}

API cudaPointerGetAttributes(cudaPointerAttributes* about, const void* pointer) {
    cudaMemoryType type;
    if (cudaError_t error = ask(&type, "pointer", pointer)) return error;
    *about = cudaPointerAttributes();
    about->type = type;
    about->device = type == cudaMemoryTypeUnregistered ? cudaInvalidDeviceId : 0;
    about->devicePointer = type == cudaMemoryTypeUnregistered ? nullptr : (void*)pointer;
    about->hostPointer = type == cudaMemoryTypeDevice ? nullptr : (void*)pointer;
    return cudaSuccess;
}

// The program's own memory can be copied from as it is, but kernels cannot reach it.
static bool registered;

API cudaHostRegister(void*, size_t, unsigned) {
    registered = true;
    return cudaSuccess;
}

API cudaHostUnregister(void*) { return cudaSuccess; }

API cudaHostGetDevicePointer(void** device, void* host, unsigned) {
    cudaMemoryType type;
    if (cudaError_t error = ask(&type, "pointer", host)) return error;
    if (type == cudaMemoryTypeUnregistered && registered) warpcupLacks("cudaHostGetDevicePointer on memory from cudaHostRegister");
    if (type != cudaMemoryTypeHost) return tell("fail", cudaErrorInvalidValue);
    *device = host;
    return cudaSuccess;
}
