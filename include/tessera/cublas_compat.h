/* cuBLAS's interface on Tessera: include this instead of cublas_v2.h, and link with -ltessera
 * instead of -lcublas. docs/cublas.md lists the calls, and what differs.
 *
 * Every function is inline, so the library has no symbol of cuBLAS's. Names that start with tsri_
 * or TSRI_, and the members of a handle, are not for programs. */
#ifndef TESSERA_CUBLAS_COMPAT_H
#define TESSERA_CUBLAS_COMPAT_H

#ifdef CUBLAS_API_H_
#error "cuBLAS's own header is already included: include tessera/cublas_compat.h first"
#endif
/* A later header that includes cuBLAS's, as cuSOLVER's does, gets these declarations instead. */
#define CUBLAS_API_H_
#define CUBLAS_V2_H_

#include "cublas/batched.h"
#include "cublas/copies.h"
#include "cublas/factors.h"
#include "cublas/level1.h"
#include "cublas/level2.h"
#include "cublas/level3.h"
#include "cublas/mixed.h"

#endif
