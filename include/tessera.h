/* Tessera's native interface: its types, handles and settings. The routines are in the headers
 * that it includes at its end.
 *
 * Matrices are column-major, sizes are 64-bit and arguments come in cuBLAS's order. The letter
 * after tsr_ names the type: s float, d double, c tsr_cfloat, z tsr_cdouble.
 *
 * A vector of n elements with increment inc holds element i at x[i*inc] when inc is positive and
 * at x[(n-1-i)*-inc] when it is negative.
 *
 * When a call does not return TSR_SUCCESS, tsr_last_error() says why. It has written nothing,
 * unless the status is TSR_DEVICE_ERROR, which may come after the work was queued. */
#ifndef TESSERA_H
#define TESSERA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#include <complex>
typedef std::complex<float> tsr_cfloat;
typedef std::complex<double> tsr_cdouble;
extern "C" {
#else
typedef float _Complex tsr_cfloat;
typedef double _Complex tsr_cdouble;
#endif

#define TSR_VERSION_MAJOR 0
#define TSR_VERSION_MINOR 1
#define TSR_VERSION_PATCH 0

typedef enum tsr_status {
    TSR_SUCCESS = 0,
    TSR_INVALID_ARGUMENT = 1,
    TSR_OUT_OF_MEMORY = 2,       /* never from a product on the CPU */
    TSR_BUILT_WITHOUT_CUDA = 3,  /* this library was built where there was no nvcc */
    TSR_NO_DRIVER = 4,           /* libcuda.so.1 cannot be loaded or started */
    TSR_DRIVER_TOO_OLD = 5,      /* older than the toolkit that built the kernels */
    TSR_NO_DEVICE = 6,           /* there is no GPU of that number */
    TSR_DEVICE_TOO_OLD = 7,      /* compute capability below 8.0 */
    TSR_WORKSPACE_TOO_SMALL = 8, /* the one given to tsr_set_workspace */
    TSR_LAUNCH_FAILED = 9,       /* the driver refused a kernel */
    TSR_DEVICE_ERROR = 10,       /* any other failure of the driver or the GPU */
    TSR_NOT_SUPPORTED = 11       /* a mix of types that a call of mixed.h lacks */
} tsr_status;

/* The half of a matrix that is stored. The other half is never used. */
typedef enum tsr_uplo { TSR_LOWER = 0, TSR_UPPER = 1 } tsr_uplo;
/* op(A) is A, its transpose, or its conjugate transpose. */
typedef enum tsr_op { TSR_NO_TRANS = 0, TSR_TRANS = 1, TSR_CONJ_TRANS = 2 } tsr_op;
/* With TSR_UNIT the diagonal counts as ones and what is stored there is never used. */
typedef enum tsr_diag { TSR_NON_UNIT = 0, TSR_UNIT = 1 } tsr_diag;
/* The side from which the structured matrix multiplies. */
typedef enum tsr_side { TSR_LEFT = 0, TSR_RIGHT = 1 } tsr_side;

/* ---- Handles and settings ---- */

/* Settings for the calls made with it. A null handle means the CPU with the process's settings,
 * which the CBLAS and Fortran entrances use too. A CPU handle may be shared between threads. */
typedef struct tsr_context *tsr_handle;

/* Makes a CPU handle. It follows the process's settings until it is given its own. */
tsr_status tsr_create(tsr_handle *h);
/* Frees a handle that no call is using. A null handle is ignored. A CUDA handle first waits for
 * the device, and is freed whatever the status. */
tsr_status tsr_destroy(tsr_handle h);

/* Sets the most threads that a call may use, from 1 to 1024; 0 restores the default.
 * With a null handle it sets the process's count. No result depends on it. */
tsr_status tsr_set_num_threads(tsr_handle h, int threads);
int tsr_get_num_threads(tsr_handle h);
/* What decided that count, in a few words, such as "OMP_NUM_THREADS". */
const char *tsr_num_threads_reason(tsr_handle h);

/* While enabled is not 0, each call prints a line to standard error, as TESSERA_LOG=1 does.
 * With a null handle it sets this for the process. */
tsr_status tsr_set_log(tsr_handle h, int enabled);

/* While enabled is not 0, an element of a gemm result does not depend on how many other rows or
 * columns the call has, as with TESSERA_BATCH_INVARIANT=1. Some skinny products are then slower.
 * With a null handle it sets this for the process. */
tsr_status tsr_set_batch_invariant(tsr_handle h, int enabled);
int tsr_get_batch_invariant(tsr_handle h);

/* The version of the library that is loaded, as "major.minor.patch". */
const char *tsr_version(void);
/* The CPU kernels in use: "avx512", "avx2", "neon", "generic" or "nofma". */
const char *tsr_isa(void);
/* What decided that choice, in a few words. */
const char *tsr_isa_reason(void);

/* The name of a status, such as "invalid argument". */
const char *tsr_status_string(tsr_status status);
/* The message of this thread's latest failed native call, or "" if none has failed. It names the
 * routine, the argument, its value and the rule, and lasts until the thread's next failure. */
const char *tsr_last_error(void);

/* ---- NVIDIA GPUs ---- */

/* Makes a handle for CUDA device number `device`, in its primary context, which the CUDA runtime
 * uses too. It serves one thread at a time, and no call changes that thread's current context.
 *
 * It runs every routine but those of lapack.h, on device pointers that are aligned to their
 * element's size. A call is queued on its stream and returns at once, unless it has a result for
 * the host. So a fault on the device shows in a later call. */
tsr_status tsr_create_cuda(tsr_handle *h, int device);

/* `stream` is a cudaStream_t or CUstream; null, the default, is the legacy default stream. A later
 * call that needs the workspace waits, on the device, for the last one that used it. */
tsr_status tsr_set_stream(tsr_handle h, void *stream);
void *tsr_get_stream(tsr_handle h);

/* Where scalars are: factors such as alpha and beta, the numbers of a rotation, and the results of
 * sums and searches. On the host, the default, they are read and written before the call returns,
 * and a result waits for the stream. On the device that happens when the call runs. An input that a
 * factor of 0 leaves unread may still be null: that factor then counts as 0, whatever it holds. */
typedef enum tsr_pointer_mode {
    TSR_POINTER_MODE_HOST = 0,
    TSR_POINTER_MODE_DEVICE = 1
} tsr_pointer_mode;

tsr_status tsr_set_pointer_mode(tsr_handle h, tsr_pointer_mode mode);
tsr_pointer_mode tsr_get_pointer_mode(tsr_handle h);

/* Gives the handle device memory to work in, aligned to 16 bytes. Products then allocate nothing
 * and can be captured in a CUDA graph. Null returns to the handle's own, which grows as needed. */
tsr_status tsr_set_workspace(tsr_handle h, void *workspace, size_t bytes);

/* Between these two, products check their arguments and do nothing else. `bytes` is then the size
 * of workspace that suffices for each of them. */
tsr_status tsr_begin_workspace_query(tsr_handle h);
tsr_status tsr_end_workspace_query(tsr_handle h, size_t *bytes);

/* ---- Memory, for any handle: on its GPU, or on the host ---- */

/* The memory is aligned to at least 64 bytes. For 0 bytes, *memory is null. */
tsr_status tsr_malloc(tsr_handle h, void **memory, size_t bytes);
/* Null is ignored. */
tsr_status tsr_free(tsr_handle h, void *memory);
/* These copy from and to the host after the work on the handle's stream, and return when done. */
tsr_status tsr_upload(tsr_handle h, void *to, const void *from_host, size_t bytes);
tsr_status tsr_download(tsr_handle h, void *to_host, const void *from, size_t bytes);
/* Waits for the work on the handle's stream. */
tsr_status tsr_synchronize(tsr_handle h);

#ifdef __cplusplus
}
#endif

#include "tessera/batched.h"
#include "tessera/extensions.h"
#include "tessera/factors.h"
#include "tessera/lapack.h"
#include "tessera/level1.h"
#include "tessera/level2.h"
#include "tessera/level3.h"
#include "tessera/mixed.h"
#include "tessera/tile.h"

#endif
