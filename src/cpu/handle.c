/* The CPU's back end as a whole: its tables, its memory, and the call that makes a handle for it.
 * Unlike the other files of this folder, it is compiled only once. */
#include "runtime/handle.h"
#include "runtime/machine.h"
#include "runtime/status.h"
#include "runtime/team.h"

#include <stdlib.h>
#include <string.h>

static tsr_status allocate(UNUSED tsr_handle h, const char *routine, void **memory, size_t bytes) {
    if (posix_memalign(memory, CACHE_LINE_BYTES, bytes) == 0) return TSR_SUCCESS;
    return tsri_fail(TSR_OUT_OF_MEMORY, routine, "cannot allocate %zu bytes", bytes);
}

static tsr_status deallocate(UNUSED tsr_handle h, UNUSED const char *routine, void *memory) {
    free(memory);
    return TSR_SUCCESS;
}

static tsr_status copy(UNUSED tsr_handle h, UNUSED const char *routine, void *to, const void *from,
                       size_t bytes) {
    memmove(to, from, bytes);
    return TSR_SUCCESS;
}

/* Every call has finished when it returns. */
static tsr_status synchronize(UNUSED tsr_handle h, UNUSED const char *routine) {
    return TSR_SUCCESS;
}

DECLARE_TYPED_TABLES(cpu);
extern const struct tile_operations tsri_cpu_tiles;

const backend tsri_cpu_backend = {
    .name = "CPU",
    TYPED_TABLES(cpu),
    .tiles = &tsri_cpu_tiles,
    .host_reads_memory = true,
    .allocate = allocate,
    .deallocate = deallocate,
    .upload = copy,
    .download = copy,
    .synchronize = synchronize,
};

tsr_status tsr_create(tsr_handle *h) { return tsri_create(h, &tsri_cpu_backend, __func__); }
