// Memory of three dimensions, a slice at a time, and copies between the one device and itself.
#pragma once

#include "shared.h"

API cudaMalloc3D(cudaPitchedPtr* volume, cudaExtent extent) {
    *volume = {nullptr, 0, extent.width, extent.height};
    return cudaMallocPitch(&volume->ptr, &volume->pitch, extent.width, extent.height * extent.depth);
}

namespace warpcup {

inline char* slice(const cudaPitchedPtr& volume, const cudaPos& corner, size_t z) {
    return (char*)volume.ptr + ((corner.z + z) * volume.ysize + corner.y) * volume.pitch + corner.x;
}

inline cudaError_t copy_volume(const cudaMemcpy3DParms& p, cudaStream_t stream, bool waits) {
    cudaError_t error = cudaSuccess;
    for (size_t z = 0; z < p.extent.depth && !error; ++z) {
        error = copy(slice(p.dstPtr, p.dstPos, z), p.dstPtr.pitch, slice(p.srcPtr, p.srcPos, z), p.srcPtr.pitch, p.extent.width,
                     p.extent.height, p.kind, stream, waits);
    }
    return error;
}

}  // namespace warpcup

API cudaMemcpy3D(const cudaMemcpy3DParms* p) { return copy_volume(*p, 0, true); }
API cudaMemcpy3DAsync(const cudaMemcpy3DParms* p, cudaStream_t stream) { return copy_volume(*p, stream, false); }

API cudaMemset3DAsync(cudaPitchedPtr volume, int value, cudaExtent extent, cudaStream_t stream) {
    cudaError_t error = cudaSuccess;
    for (size_t z = 0; z < extent.depth && !error; ++z) {
        error = cudaMemset2DAsync(slice(volume, cudaPos(), z), volume.pitch, value, extent.width, extent.height, stream);
    }
    return error;
}

API cudaMemset3D(cudaPitchedPtr volume, int value, cudaExtent extent) { return cudaMemset3DAsync(volume, value, extent, 0); }

API cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes, cudaStream_t stream) {
    if (cudaError_t error = cudaSetDevice(to_device | from_device)) return error;
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

API cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, 0);
}
