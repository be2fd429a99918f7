// References and entries for challenges of every type. A test renames the reference that it needs.
#include <cuda_fp16.h>

template <typename T>
__device__ void reference(const T* A, const T* B, double* want, double* scale, long long m, long long n, long long k) {
    const long long row = blockIdx.y * blockDim.y + threadIdx.y;
    const long long column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= m || column >= n) return;
    double sum = 0, size = 0;
#pragma unroll 1
    for (long long i = 0; i < k; ++i) {
        const double term = (double)A[row * k + i] * (double)B[i * n + column];
        sum += term;
        size += fabs(term);
    }
    want[row * n + column] = sum;
    scale[row * n + column] = size;
}

#define REFERENCE(name, T)                                                                                                        \
    extern "C" __global__ void name(const T* A, const T* B, double* want, double* scale, long long m, long long n, long long k) { \
        reference(A, B, want, scale, m, n, k);                                                                                    \
    }

REFERENCE(reference_f16, half)
REFERENCE(reference_f32, float)
REFERENCE(reference_f64, double)

#define PRODUCT(name, T, Operand, Sum, by_columns)                                       \
    extern "C" __global__ void name(const T* A, const T* B, T* C, int m, int n, int k) { \
        const int row = blockIdx.y * blockDim.y + threadIdx.y;                           \
        const int column = blockIdx.x * blockDim.x + threadIdx.x;                        \
        if (row >= m || column >= n) return;                                             \
        Sum sum = 0;                                                                     \
        _Pragma("unroll 1") for (int i = 0; i < k; ++i) {                                \
            const Operand a = A[by_columns ? i * m + row : row * k + i];                 \
            const Operand b = B[by_columns ? column * k + i : i * n + column];           \
            sum += (Sum)a * (Sum)b;                                                      \
        }                                                                                \
        C[by_columns ? column * m + row : row * n + column] = sum;                       \
    }

PRODUCT(f16, half, half, float, false)
PRODUCT(f16_in_half, half, half, half, false)
PRODUCT(f32, float, float, float, false)
PRODUCT(f32_by_columns, float, float, float, true)
PRODUCT(f64, double, double, double, false)
PRODUCT(f64_by_columns, double, double, double, true)
PRODUCT(f64_from_floats, double, float, double, false)

// The challenge of mixed.toml.
extern "C" __global__ void reference_mixed(const int* bin, const half* x, const double* y, double* counts, double*, double* next, double*,
                                           double* square, double* square_scale, double* product, double* product_scale, long long n) {
    const long long i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (i < 5) {
        int count = 0;
        for (long long j = 0; j < n; ++j) count += bin[j] == i;
        counts[i] = count;
    }
    next[i] = bin[i] + 1;
    square[i] = square_scale[i] = (double)x[i] * (double)x[i];
    product[i] = (double)x[i] * y[i];
    product_scale[i] = fabs(product[i]);
}

enum Slip { NONE, NO_COUNTS, SHORT_NEXT, ADDS_TO_NEXT, SHORT_SQUARE, SHORT_PRODUCT, LONG_SQUARE, CHANGES_X };

extern "C" __global__ void mixed(const int* bin, half* x, const double* y, int* counts, int* next, half* square, double* product, int n,
                                 Slip slip) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == n && slip == LONG_SQUARE) square[i] = 0;
    if (i >= n) return;
    const bool last = i == n - 1;
    if (slip != NO_COUNTS) atomicAdd(&counts[bin[i]], 1);
    if (slip == ADDS_TO_NEXT) {
        next[i] += bin[i] + 1;
    } else if (!last || slip != SHORT_NEXT) {
        next[i] = bin[i] + 1;
    }
    if (!last || slip != SHORT_SQUARE) square[i] = x[i] * x[i];
    if (!last || slip != SHORT_PRODUCT) product[i] = (double)x[i] * y[i];
    if (last && slip == CHANGES_X) x[i] = 100;
}
