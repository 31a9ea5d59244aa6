/* A handle holds settings and points at a back end. The null handle has the process's settings and
 * the CPU's back end, and so has every call through CBLAS or Fortran. */
#pragma once

#include "runtime/exported.h"
#include "runtime/settings.h"

/* A back end fills what it has, by name, and leaves the rest null. A call of an operation that it
 * lacks returns TSR_NOT_SUPPORTED. The CPU's lacks none. Arguments arrive checked. */
typedef struct {
    const char *name; /* for messages */

    /* The BLAS in each type; see core/backend.h. A table may be empty, but must be there. */
    const struct operations_s *s;
    const struct operations_d *d;
    const struct operations_c *c;
    const struct operations_z *z;
    /* Tiles and mixed precision; see tile/operations.h. */
    const struct tile_operations *tiles;

    /* The entrances may follow pointers into its memory, as they do to check a batch's lists. */
    bool host_reads_memory;
    /* tsr_malloc, tsr_free, tsr_upload, tsr_download and tsr_synchronize. No pointer is null, and
     * no size is 0. */
    tsr_status (*allocate)(tsr_handle h, const char *routine, void **memory, size_t bytes);
    tsr_status (*deallocate)(tsr_handle h, const char *routine, void *memory);
    tsr_status (*upload)(tsr_handle h, const char *routine, void *to, const void *from,
                         size_t bytes);
    tsr_status (*download)(tsr_handle h, const char *routine, void *to, const void *from,
                           size_t bytes);
    tsr_status (*synchronize)(tsr_handle h, const char *routine);

    /* Frees a handle's state, for tsr_destroy. */
    tsr_status (*close)(void *state, const char *routine);
} backend;

/* The tables of a back end such as cpu, for a file that sees no type or only one of them. The first
 * macro declares them, and the second fills the four members above. */
#define DECLARE_TYPED_TABLES(side)                                                                 \
    extern const struct operations_s tsri_##side##_operations_s;                                   \
    extern const struct operations_d tsri_##side##_operations_d;                                   \
    extern const struct operations_c tsri_##side##_operations_c;                                   \
    extern const struct operations_z tsri_##side##_operations_z
#define TYPED_TABLES(side)                                                                         \
    .s = &tsri_##side##_operations_s, .d = &tsri_##side##_operations_d,                            \
    .c = &tsri_##side##_operations_c, .z = &tsri_##side##_operations_z

extern __attribute__((visibility("hidden"))) const backend tsri_cpu_backend;

/* The value of a handle's setting that follows the process's. */
enum { AS_PROCESS = -1 };

struct tsr_context {
    atomic_int threads;         /* 0 follows the process */
    atomic_int log;             /* 0, 1 or AS_PROCESS */
    atomic_int batch_invariant; /* likewise */
    bool scalars_on_device;     /* alpha, beta and results are, so the host must not touch them */
    const backend *backend;
    /* What the back end keeps for this handle. Only the CPU's keeps nothing, so a short call of
     * level 1 can tell from this one load that it may go straight to a kernel. */
    void *state;
};

/* Makes a handle with the process's settings, whose state the caller then sets. */
tsr_status tsri_create(tsr_handle *h, const backend *its_backend, const char *routine);

/* Keeps the message that a back end lacks a routine, and returns TSR_NOT_SUPPORTED. */
__attribute__((cold)) tsr_status tsri_not_supported(const backend *lacking, const char *routine);

static inline const backend *backend_of(tsr_handle h) { return h ? h->backend : &tsri_cpu_backend; }

static inline bool host_reads_memory(tsr_handle h) { return !h || h->backend->host_reads_memory; }
static inline bool has_scalars_on_device(tsr_handle h) { return h && h->scalars_on_device; }

static inline bool logs_calls(tsr_handle h) {
    int own = h ? h->log : AS_PROCESS;
    return own == AS_PROCESS ? process_settings()->log : own;
}

static inline bool is_batch_invariant(tsr_handle h) {
    int own = h ? h->batch_invariant : AS_PROCESS;
    return own == AS_PROCESS ? process_settings()->batch_invariant : own;
}
