/* The CUDA toolkit's types that cuBLAS's calls take, for a machine without its headers. */
#ifndef TESSERA_CUBLAS_WITHOUT_TOOLKIT_H
#define TESSERA_CUBLAS_WITHOUT_TOOLKIT_H

typedef struct CUstream_st *cudaStream_t;

typedef struct __attribute__((aligned(8))) float2 {
    float x, y;
} cuFloatComplex, cuComplex;

typedef struct __attribute__((aligned(16))) double2 {
    double x, y;
} cuDoubleComplex;

typedef enum cudaDataType_t {
    CUDA_R_32F = 0,
    CUDA_R_64F = 1,
    CUDA_R_16F = 2,
    CUDA_R_8I = 3,
    CUDA_C_32F = 4,
    CUDA_C_64F = 5,
    CUDA_C_16F = 6,
    CUDA_C_8I = 7,
    CUDA_R_8U = 8,
    CUDA_R_32I = 10,
    CUDA_R_16BF = 14,
    CUDA_R_8F_E4M3 = 28,
    CUDA_R_8F_E5M2 = 29
} cudaDataType_t;
typedef cudaDataType_t cudaDataType;

#endif
