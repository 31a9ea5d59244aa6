/* A back end is a table of operations on views. Its arguments have been checked. */
#pragma once

#include "core/view.h"
#include "runtime/handle.h"

typedef struct {
    tsr_status (*matvec)(tsr_handle h, const matvec *product);
    tsr_status (*matmul)(tsr_handle h, const matmul *product);
} backend;

#define cpu_backend TYPED(cpu_backend)
extern __attribute__((visibility("hidden"))) const backend cpu_backend;

INLINE const backend *backend_of(tsr_handle h) {
    (void)h; /* every handle is a CPU handle */
    return &cpu_backend;
}
