/* Handles, and the public calls for settings other than the count of threads. */
#include "runtime/handle.h"

#include "runtime/status.h"

#include <stdlib.h>

tsr_status tsri_create(tsr_handle *h, const backend *its_backend, const char *routine) {
    if (!h) return tsri_fail(TSR_INVALID_ARGUMENT, routine, "h is null, must point to a handle");
    tsr_handle created = calloc(1, sizeof *created);
    if (!created) return tsri_fail(TSR_OUT_OF_MEMORY, routine, "no memory for a handle");
    created->log = AS_PROCESS;
    created->batch_invariant = AS_PROCESS;
    created->backend = its_backend;
    *h = created;
    return TSR_SUCCESS;
}

tsr_status tsri_not_supported(const backend *lacking, const char *routine) {
    return tsri_fail(TSR_NOT_SUPPORTED, routine, "the %s back end does not have this routine",
                     lacking->name);
}

tsr_status tsr_destroy(tsr_handle h) {
    bool has_state = h && h->state && h->backend->close;
    tsr_status status = has_state ? h->backend->close(h->state, __func__) : TSR_SUCCESS;
    free(h);
    return status;
}

tsr_status tsr_set_log(tsr_handle h, int enabled) {
    atomic_store(h ? &h->log : &process_settings()->log, enabled != 0);
    return TSR_SUCCESS;
}

tsr_status tsr_set_batch_invariant(tsr_handle h, int enabled) {
    atomic_store(h ? &h->batch_invariant : &process_settings()->batch_invariant, enabled != 0);
    return TSR_SUCCESS;
}

int tsr_get_batch_invariant(tsr_handle h) { return is_batch_invariant(h); }

#define QUOTED(text) #text
#define DOTTED(major, minor, patch) QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)

const char *tsr_version(void) {
    return DOTTED(TSR_VERSION_MAJOR, TSR_VERSION_MINOR, TSR_VERSION_PATCH);
}

const char *tsr_isa(void) { return tsri_isa_names[process_settings()->isa]; }
const char *tsr_isa_reason(void) { return process_settings()->isa_reason; }
