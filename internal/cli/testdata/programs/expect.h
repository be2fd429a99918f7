// Each of these prints a line if its expectation fails, and nothing otherwise.
#pragma once
#include <cstdio>

#define EXPECT(condition) \
    if (!(condition)) printf("line %d: not so: %s\n", __LINE__, #condition)

// The call must return the code, and leave it as the last error, unless it is cudaErrorNotReady.
#define GIVES(code, ...) gives(__LINE__, code, (__VA_ARGS__))
#define OK(...) GIVES(cudaSuccess, __VA_ARGS__)

inline void gives(int line, cudaError_t want, cudaError_t got) {
    cudaError_t last = cudaGetLastError();
    if (got != want || (last != want && want != cudaErrorNotReady))
        printf("line %d: %s, then %s, and not %s\n", line, cudaGetErrorName(got), cudaGetErrorName(last), cudaGetErrorName(want));
}
