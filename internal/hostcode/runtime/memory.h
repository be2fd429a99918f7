// Device memory, memsets and copies.
#pragma once

#include "wire.h"

API cudaMalloc(void** pointer, size_t bytes) { return ask(pointer, "malloc", bytes); }
API cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t) { return cudaMalloc(pointer, bytes); }

API cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t rows) {
    *pitch = (width + 511) / 512 * 512;
    return cudaMalloc(pointer, *pitch * rows);
}

API cudaFree(void* pointer) { return tell("free", pointer); }
API cudaFreeAsync(void* pointer, cudaStream_t) { return cudaFree(pointer); }

API cudaMemGetInfo(size_t* free, size_t* total) {
    Call call("memory left", {});
    if (cudaError_t error = call.answer()) return error;
    *free = call.reply.words[0];
    *total = call.reply.words[1];
    return cudaSuccess;
}

API cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t rows, cudaStream_t stream) {
    return tell("memset", to, pitch, value, width, rows, stream);
}

API cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t rows) {
    return cudaMemset2DAsync(to, pitch, value, width, rows, 0);
}

API cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
    return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

API cudaMemset(void* to, int value, size_t bytes) { return cudaMemsetAsync(to, value, bytes, 0); }

namespace warpcup {

// The other end does what it can of a copy, and its reply's first word says what is left for this one.
enum Rest { NOTHING, WITHIN_HOST, UPLOAD, DOWNLOAD };

inline cudaError_t copy(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t rows, cudaMemcpyKind kind,
                        cudaStream_t stream, bool waits) {
    const std::initializer_list<word> words = {(word)to, to_pitch, (word)from, from_pitch, width, rows, (word)kind, (word)stream, waits};
    const auto to_row = [&](size_t row) { return (char*)to + row * to_pitch; };
    const auto from_row = [&](size_t row) { return (const char*)from + row * from_pitch; };
    Rest rest;
    {
        Call call("copy", words);
        if (cudaError_t error = call.answer()) return error;
        rest = (Rest)call.reply.words[0];
    }
    for (size_t row = 0; row < rows && rest != NOTHING; ++row) {
        if (rest == WITHIN_HOST) memmove(to_row(row), from_row(row), width);
        touch(rest == DOWNLOAD ? to_row(row) : from_row(row), width);
    }
    if (rest != UPLOAD && rest != DOWNLOAD) return cudaSuccess;

    Call call(rest == UPLOAD ? "upload" : "download", words, rest == UPLOAD ? width * rows : 0);
    for (size_t row = 0; row < rows && rest == UPLOAD; ++row) call.send(from_row(row), width);
    if (cudaError_t error = call.answer()) return error;
    for (size_t row = 0; row < rows && rest == DOWNLOAD; ++row) call.receive(to_row(row), width);
    return cudaSuccess;
}

inline cudaError_t copy_symbol(const void* symbol, size_t offset, void* other, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream,
                               bool waits, bool to_symbol) {
    char* start;
    const cudaMemcpyKind with_host = to_symbol ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    if (kind != with_host && kind < cudaMemcpyDeviceToDevice) return tell("fail", cudaErrorInvalidMemcpyDirection);
    if (cudaError_t error = ask(&start, "symbol", symbol)) return error;
    if (to_symbol) return copy(start + offset, bytes, other, bytes, bytes, 1, kind, stream, waits);
    return copy(other, bytes, start + offset, bytes, bytes, 1, kind, stream, waits);
}

}  // namespace warpcup

API cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return copy(to, bytes, from, bytes, bytes, 1, kind, 0, true);
}

API cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy(to, bytes, from, bytes, bytes, 1, kind, stream, false);
}

API cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t rows, cudaMemcpyKind kind) {
    return copy(to, to_pitch, from, from_pitch, width, rows, kind, 0, true);
}

API cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t rows, cudaMemcpyKind kind,
                      cudaStream_t stream) {
    return copy(to, to_pitch, from, from_pitch, width, rows, kind, stream, false);
}

API cudaGetSymbolAddress(void** pointer, const void* symbol) { return ask(pointer, "symbol", symbol); }
API cudaGetSymbolSize(size_t* bytes, const void* symbol) { return ask(bytes, "symbol size", symbol); }

API cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return copy_symbol(symbol, offset, (void*)from, bytes, kind, 0, true, true);
}

API cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_symbol(symbol, offset, (void*)from, bytes, kind, stream, false, true);
}

API cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return copy_symbol(symbol, offset, to, bytes, kind, 0, true, false);
}

API cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_symbol(symbol, offset, to, bytes, kind, stream, false, false);
}

// Managed memory does not move, so there is nothing to advise.
API cudaStreamAttachMemAsync(cudaStream_t, void*, size_t, unsigned) { return cudaSuccess; }
#if CUDART_VERSION >= 13000
API cudaMemPrefetchAsync(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t) { return cudaSuccess; }
API cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, cudaMemLocation) { return cudaSuccess; }
#else
API cudaMemPrefetchAsync(const void*, size_t, int, cudaStream_t) { return cudaSuccess; }
API cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, int) { return cudaSuccess; }
#endif
