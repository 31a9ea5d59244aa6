// The library and the command declare what they use of CUDA themselves. This file compiles only if
// those declarations agree with NVIDIA's headers.
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "bench/gpu/cublas_abi.h"
#include "bench/gpu/driver_abi.h"
#include "cuda/driver.h"

#include <cuda.h>

// Whether a value of our type can stand for one of theirs. A device address is an integer to them.
template <class Ours, class Theirs> constexpr bool fits() {
    using OurTarget = std::remove_pointer_t<Ours>;
    using TheirTarget = std::remove_pointer_t<Theirs>;
    if constexpr (!std::is_pointer_v<Ours>)
        return !std::is_pointer_v<Theirs> && sizeof(Ours) == sizeof(Theirs) &&
               std::is_floating_point_v<Ours> == std::is_floating_point_v<Theirs>;
    else if constexpr (!std::is_pointer_v<Theirs>)
        return std::is_same_v<Theirs, CUdeviceptr>;
    else if constexpr (std::is_void_v<OurTarget> || std::is_same_v<Ours, Theirs>)
        return std::is_const_v<OurTarget> == std::is_const_v<TheirTarget>;
    else
        return fits<OurTarget, TheirTarget>();
}

template <class Ours, class Theirs> constexpr bool same_call = false;
template <class R, class... A, class S, class... B>
constexpr bool same_call<R (*)(A...), S (*)(B...)> = fits<R, S>() && (fits<A, B>() && ...);

#define CONSTANT(ours, theirs) static_assert(int(ours) == int(theirs))
#define CALL(table, name) static_assert(same_call<decltype(table::name), decltype(&name)>)

CONSTANT(CU_SUCCESS, CUDA_SUCCESS);
CONSTANT(CU_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY);
CONSTANT(CU_STUB_LIBRARY, CUDA_ERROR_STUB_LIBRARY);
CONSTANT(CU_NEEDS_NEWER_DRIVER, CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER);
CONSTANT(CU_NO_DEVICE, CUDA_ERROR_NO_DEVICE);
CONSTANT(CU_UNSUPPORTED_PTX_VERSION, CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
CONSTANT(CU_MAX_GRID_DIM_X, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X);
CONSTANT(CU_MULTIPROCESSOR_COUNT, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
CONSTANT(CU_COMPUTE_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
CONSTANT(CU_COMPUTE_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
CONSTANT(CU_SLOWNESS_OF_DOUBLES, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
CONSTANT(CU_MAX_SHARED_BYTES, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
CONSTANT(CU_DECLARED_SHARED_BYTES, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
CONSTANT(CU_MAX_DYNAMIC_SHARED_BYTES, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
CONSTANT(CU_LAUNCH_MAY_OVERLAP, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);
CONSTANT(CU_MAP_OF_BYTES, CU_TENSOR_MAP_DATA_TYPE_UINT8);
CONSTANT(CU_MAP_NOT_INTERLEAVED, CU_TENSOR_MAP_INTERLEAVE_NONE);
CONSTANT(CU_MAP_SWIZZLES_32_BYTES, CU_TENSOR_MAP_SWIZZLE_32B);
CONSTANT(CU_MAP_SWIZZLES_128_BYTES, CU_TENSOR_MAP_SWIZZLE_128B);
CONSTANT(CU_MAP_FETCHES_128_BYTES, CU_TENSOR_MAP_L2_PROMOTION_L2_128B);
CONSTANT(CU_MAP_PADS_WITH_ZEROS, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
CONSTANT(CU_EVENT_WITHOUT_TIMING, CU_EVENT_DISABLE_TIMING);
CONSTANT(ATTRIBUTE_L2_BYTES, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
CONSTANT(EVENT_WITH_TIMING, CU_EVENT_DEFAULT);

#define MEMBER(type, ours, their_type, theirs)                                                     \
    static_assert(offsetof(type, ours) == offsetof(their_type, theirs) &&                          \
                  sizeof(type) == sizeof(their_type))
MEMBER(cu_launch_attribute, id, CUlaunchAttribute, id);
MEMBER(cu_launch_attribute, value, CUlaunchAttribute, value);
MEMBER(cu_launch, grid, CUlaunchConfig, gridDimX);
MEMBER(cu_launch, block, CUlaunchConfig, blockDimX);
MEMBER(cu_launch, shared_bytes, CUlaunchConfig, sharedMemBytes);
MEMBER(cu_launch, stream, CUlaunchConfig, hStream);
MEMBER(cu_launch, attributes, CUlaunchConfig, attrs);
MEMBER(cu_launch, attribute_count, CUlaunchConfig, numAttrs);

CALL(cuda_driver, cuDriverGetVersion);
CALL(cuda_driver, cuGetErrorString);
CALL(cuda_driver, cuInit);
CALL(cuda_driver, cuDeviceGetCount);
CALL(cuda_driver, cuDeviceGet);
CALL(cuda_driver, cuDeviceGetAttribute);
CALL(cuda_driver, cuDevicePrimaryCtxRetain);
CALL(cuda_driver, cuDevicePrimaryCtxRelease_v2);
CALL(cuda_driver, cuCtxPushCurrent_v2);
CALL(cuda_driver, cuCtxPopCurrent_v2);
CALL(cuda_driver, cuCtxSynchronize);
CALL(cuda_driver, cuModuleLoadData);
CALL(cuda_driver, cuModuleUnload);
CALL(cuda_driver, cuModuleGetFunction);
CALL(cuda_driver, cuFuncGetAttribute);
CALL(cuda_driver, cuFuncSetAttribute);
CALL(cuda_driver, cuLaunchKernelEx);
CALL(cuda_driver, cuTensorMapEncodeTiled);
CALL(cuda_driver, cuMemAlloc_v2);
CALL(cuda_driver, cuMemFree_v2);
CALL(cuda_driver, cuMemcpyHtoDAsync_v2);
CALL(cuda_driver, cuMemcpyDtoHAsync_v2);
CALL(cuda_driver, cuStreamSynchronize);
CALL(cuda_driver, cuStreamWaitEvent);
CALL(cuda_driver, cuEventCreate);
CALL(cuda_driver, cuEventRecord);
CALL(cuda_driver, cuEventDestroy_v2);

CALL(driver, cuGetErrorString);
CALL(driver, cuDeviceGet);
CALL(driver, cuDeviceGetName);
CALL(driver, cuDeviceGetAttribute);
CALL(driver, cuDeviceTotalMem_v2);
CALL(driver, cuDevicePrimaryCtxRetain);
CALL(driver, cuCtxPushCurrent_v2);
CALL(driver, cuMemcpyDtoDAsync_v2);
CALL(driver, cuEventCreate);
CALL(driver, cuEventRecord);
CALL(driver, cuEventSynchronize);

// cuda.h has moved on from these two versions. Every driver still has them.
#undef cuEventElapsedTime
#include <cudaTypedefs.h>
static_assert(same_call<decltype(driver::cuEventElapsedTime), PFN_cuEventElapsedTime_v2000>);
static_assert(
    same_call<decltype(cuda_driver::cuStreamGetCaptureInfo_v2), PFN_cuStreamGetCaptureInfo_v11030>);

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>

#define ROUTINE(ours, theirs) static_assert(same_call<ours *, decltype(&theirs)>)

// The command gives a routine of cuBLAS the words that it gives the native one.
template <class Ours, class Theirs> constexpr bool same_words = false;
template <class R, class... A, class S, class... B>
constexpr bool same_words<R (*)(A...), S (*)(B...)> =
    ((std::is_pointer_v<A> == std::is_pointer_v<B> && std::is_enum_v<A> == std::is_enum_v<B> &&
      std::is_const_v<std::remove_pointer_t<A>> == std::is_const_v<std::remove_pointer_t<B>>)&&...);
#define ALIKE(ours, theirs)                                                                        \
    static_assert(same_words<decltype(&tsr_##ours), decltype(&cublas##theirs)>)

CONSTANT(0, CUBLAS_STATUS_SUCCESS);
CONSTANT(TSR_LOWER, CUBLAS_FILL_MODE_LOWER);
CONSTANT(TSR_UPPER, CUBLAS_FILL_MODE_UPPER);
CONSTANT(TSR_NO_TRANS, CUBLAS_OP_N);
CONSTANT(TSR_TRANS, CUBLAS_OP_T);
CONSTANT(TSR_CONJ_TRANS, CUBLAS_OP_C);
CONSTANT(TSR_NON_UNIT, CUBLAS_DIAG_NON_UNIT);
CONSTANT(TSR_UNIT, CUBLAS_DIAG_UNIT);
CONSTANT(TSR_LEFT, CUBLAS_SIDE_LEFT);
CONSTANT(TSR_RIGHT, CUBLAS_SIDE_RIGHT);
CONSTANT(TSR_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_HOST);
CONSTANT(TSR_POINTER_MODE_DEVICE, CUBLAS_POINTER_MODE_DEVICE);

ROUTINE(cublas_create, cublasCreate_v2);
ROUTINE(cublas_status_string, cublasGetStatusString);
ROUTINE(cublas_set_pointer_mode, cublasSetPointerMode_v2);
ALIKE(scopy, Scopy_v2);
ALIKE(dswap, Dswap_v2);
ALIKE(csscal, Csscal_v2);
ALIKE(zaxpy, Zaxpy_v2);
ALIKE(srot, Srot_v2);
ALIKE(drotm, Drotm_v2);
ALIKE(zdotc, Zdotc_v2);
ALIKE(scnrm2, Scnrm2_v2);
ALIKE(dasum, Dasum_v2);
ALIKE(isamax, Isamax_v2);
ALIKE(sgemv, Sgemv_v2);
ALIKE(dgbmv, Dgbmv_v2);
ALIKE(zhemv, Zhemv_v2);
ALIKE(dsbmv, Dsbmv_v2);
ALIKE(sspmv, Sspmv_v2);
ALIKE(dtrmv, Dtrmv_v2);
ALIKE(ctbmv, Ctbmv_v2);
ALIKE(ztpmv, Ztpmv_v2);
ALIKE(strsv, Strsv_v2);
ALIKE(dtbsv, Dtbsv_v2);
ALIKE(ctpsv, Ctpsv_v2);
ALIKE(zgerc, Zgerc_v2);
ALIKE(cher, Cher_v2);
ALIKE(sspr, Sspr_v2);
ALIKE(dsyr2, Dsyr2_v2);
ALIKE(zhpr2, Zhpr2_v2);
ALIKE(dgemm, Dgemm_v2);
ALIKE(zhemm, Zhemm_v2);
ALIKE(csyrk, Csyrk_v2);
ALIKE(zher2k, Zher2k_v2);
ALIKE(strsm, Strsm_v2);
ALIKE(sgeam, Sgeam);
ALIKE(dtrmm, Dtrmm_v2);
ALIKE(sgemm_batched, SgemmBatched);
ALIKE(zgemm_strided_batched, ZgemmStridedBatched);

CONSTANT(DATA_F32, CUDA_R_32F);
CONSTANT(DATA_F16, CUDA_R_16F);
CONSTANT(DATA_BF16, CUDA_R_16BF);
CONSTANT(DATA_I32, CUDA_R_32I);
CONSTANT(DATA_I8, CUDA_R_8I);
CONSTANT(COMPUTE_F32, CUBLAS_COMPUTE_32F);
CONSTANT(COMPUTE_I32, CUBLAS_COMPUTE_32I);
CONSTANT(DEFAULT_ALGORITHM, CUBLAS_GEMM_DEFAULT);
// C++ overloads this name. The library's own symbol is the one that takes a compute type.
using gemm_ex = cublasStatus_t (*)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int,
                                   int, const void *, const void *, cudaDataType, int, const void *,
                                   cudaDataType, int, const void *, void *, cudaDataType, int,
                                   cublasComputeType_t, cublasGemmAlgo_t);
static_assert(same_call<cublas_gemm_ex *, decltype(static_cast<gemm_ex>(&cublasGemmEx))>);
#else
#pragma message "skipped: cuBLAS's declarations, since this toolkit has no cuBLAS"
#endif
