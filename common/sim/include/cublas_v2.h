// cuBLAS's type names and handles, which shared helper files mention. It has no arithmetic here.
#pragma once
#include "cuda_bf16.h" // as the real one does

enum cublasStatus_t {
    CUBLAS_STATUS_SUCCESS,
    CUBLAS_STATUS_NOT_INITIALIZED,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR,
    CUBLAS_STATUS_NOT_SUPPORTED,
    CUBLAS_STATUS_LICENSE_ERROR
};
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasMath_t { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_TF32_TENSOR_OP_MATH = 3 };
enum cublasComputeType_t { CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_FAST_TF32 = 77 };
typedef enum { CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_16BF = 14 } cudaDataType, cudaDataType_t;
typedef struct cublasContext *cublasHandle_t;
typedef struct cublasLtContext *cublasLtHandle_t;

#define SIM_BLAS(head, ...) SIM_FUNCTION(cublasStatus_t head, __VA_ARGS__, CUBLAS_STATUS_SUCCESS)
SIM_BLAS(cublasCreate(cublasHandle_t *handle), *handle = (cublasHandle_t)handle)
SIM_BLAS(cublasLtCreate(cublasLtHandle_t *handle), *handle = (cublasLtHandle_t)handle)
SIM_BLAS(cublasDestroy(cublasHandle_t), 0)
SIM_BLAS(cublasLtDestroy(cublasLtHandle_t), 0)
SIM_BLAS(cublasSetStream(cublasHandle_t, cudaStream_t), 0)
SIM_BLAS(cublasSetMathMode(cublasHandle_t, cublasMath_t), 0)
SIM_BLAS(cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t), 0)
SIM_FUNCTION(const char *cublasGetStatusString(cublasStatus_t s), s ? "an error" : "success")
#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
