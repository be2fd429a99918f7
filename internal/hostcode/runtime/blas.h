// cuBLAS's products of floats and doubles, which the other end computes.
#pragma once

#include "cublas_v2.h"
#include "shared.h"

struct cublasContext {
    cudaStream_t stream;
    cublasMath_t math;
    cublasPointerMode_t scalars;
};

#define NEED(handle) \
    if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    *handle = (cublasHandle_t)calloc(1, sizeof(cublasContext));
    return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    NEED(handle);
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

#define ASSIGN(function, parameter, assignment)                 \
    cublasStatus_t function(cublasHandle_t handle, parameter) { \
        NEED(handle);                                           \
        assignment;                                             \
        return CUBLAS_STATUS_SUCCESS;                           \
    }

ASSIGN(cublasSetStream, cudaStream_t stream, handle->stream = stream)
ASSIGN(cublasGetStream, cudaStream_t* stream, *stream = handle->stream)
ASSIGN(cublasSetMathMode, cublasMath_t mode, handle->math = mode)
ASSIGN(cublasGetMathMode, cublasMath_t* mode, *mode = handle->math)
ASSIGN(cublasSetPointerMode, cublasPointerMode_t mode, handle->scalars = mode)

namespace warpcup {

inline const char* status_text(cublasStatus_t status, bool name) {
#define STATUS(code, text) \
    if (status == code) return name ? #code : text
    STATUS(CUBLAS_STATUS_SUCCESS, "success");
    STATUS(CUBLAS_STATUS_NOT_INITIALIZED, "the library was not initialized");
    STATUS(CUBLAS_STATUS_ALLOC_FAILED, "the resource allocation failed");
    STATUS(CUBLAS_STATUS_INVALID_VALUE, "an unsupported value or parameter was passed to the function");
    STATUS(CUBLAS_STATUS_MAPPING_ERROR, "an access to GPU memory space failed");
    STATUS(CUBLAS_STATUS_EXECUTION_FAILED, "the function failed to launch on the GPU");
    return "<unknown>";
}

// A matrix's columns are the rows of a copy.
inline cublasStatus_t copy_matrix(int rows, int columns, size_t bytes, const void* from, int from_ld, void* to, int to_ld,
                                  cudaMemcpyKind kind, cudaStream_t stream, bool waits) {
    if (rows < 0 || columns < 0 || (int)bytes <= 0 || from_ld <= 0 || to_ld <= 0) return CUBLAS_STATUS_INVALID_VALUE;
    const size_t all = bytes * rows * columns;
    const cudaError_t error = from_ld == rows && to_ld == rows
                                  ? copy(to, all, from, all, all, 1, kind, stream, waits)
                                  : copy(to, to_ld * bytes, from, from_ld * bytes, rows * bytes, columns, kind, stream, waits);
    return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

// Returns the bits of a scalar as a double.
template <typename T> word scalar(cublasHandle_t handle, const T* pointer) {
    T value = handle->scalars == CUBLAS_POINTER_MODE_HOST ? *pointer : 0;
    if (handle->scalars != CUBLAS_POINTER_MODE_HOST) cudaMemcpy(&value, pointer, sizeof value, cudaMemcpyDeviceToHost);
    const double wide = value;
    word bits;
    memcpy(&bits, &wide, sizeof bits);
    return bits;
}

template <typename T>
cublasStatus_t product(cublasHandle_t handle, unsigned op_a, unsigned op_b, int m, int n, int k, const void* alpha, const void* a, int lda,
                       const void* b, int ldb, const void* beta, void* c, int ldc, bool fast) {
    NEED(handle);
    if (op_a > CUBLAS_OP_C || op_b > CUBLAS_OP_C || !alpha || !beta) return CUBLAS_STATUS_INVALID_VALUE;
    const int mode = handle->math & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    const bool tf32 = sizeof(T) == 4 && (fast || mode == CUBLAS_TF32_TENSOR_OP_MATH || mode == CUBLAS_TENSOR_OP_MATH);
    cublasStatus_t status;
    const cudaError_t error = ask(&status, "product", op_a, op_b, m, n, k, scalar(handle, (const T*)alpha), scalar(handle, (const T*)beta),
                                  a, lda, b, ldb, c, ldc, sizeof(T), tf32, handle->stream);
    return error ? CUBLAS_STATUS_EXECUTION_FAILED : status;
}

}  // namespace warpcup

const char* cublasGetStatusName(cublasStatus_t status) { return status_text(status, true); }
const char* cublasGetStatusString(cublasStatus_t status) { return status_text(status, false); }

#define COPIES(Way, kind)                                                                                                   \
    cublasStatus_t cublas##Way##Vector(int n, int bytes, const void* from, int from_step, void* to, int to_step) {          \
        return copy_matrix(1, n, bytes, from, from_step, to, to_step, kind, 0, true);                                       \
    }                                                                                                                       \
    cublasStatus_t cublas##Way##Matrix(int rows, int columns, int bytes, const void* from, int from_ld, void* to, int ld) { \
        return copy_matrix(rows, columns, bytes, from, from_ld, to, ld, kind, 0, true);                                     \
    }                                                                                                                       \
    cublasStatus_t cublas##Way##MatrixAsync(int rows, int columns, int bytes, const void* from, int from_ld, void* to,      \
                                            int ld, cudaStream_t stream) {                                                  \
        return copy_matrix(rows, columns, bytes, from, from_ld, to, ld, kind, stream, false);                               \
    }

COPIES(Set, cudaMemcpyHostToDevice)
COPIES(Get, cudaMemcpyDeviceToHost)

cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const float* alpha,
                           const float* a, int lda, const float* b, int ldb, const float* beta, float* c, int ldc) {
    return product<float>(handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, false);
}

cublasStatus_t cublasDgemm(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const double* alpha,
                           const double* a, int lda, const double* b, int ldb, const double* beta, double* c, int ldc) {
    return product<double>(handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, false);
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const void* alpha,
                            const void* a, cudaDataType a_type, int lda, const void* b, cudaDataType b_type, int ldb, const void* beta,
                            void* c, cudaDataType c_type, int ldc, cublasComputeType_t compute, cublasGemmAlgo_t) {
    if (a_type != c_type || b_type != c_type || (c_type != CUDA_R_32F && c_type != CUDA_R_64F)) {
        warpcupLacks("cublasGemmEx on anything but floats or doubles");
    }
    const auto routine = c_type == CUDA_R_32F ? product<float> : product<double>;
    return routine(handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, compute >= CUBLAS_COMPUTE_32F_FAST_16F);
}
