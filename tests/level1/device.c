/* A case's call on a CUDA handle, through the public interface alone. */
#include "case.h"

#include "harness/must.h"
#include "harness/random.h"

#include <string.h>

/* Host bytes and their copy, which ends where its allocation does. */
struct mirror {
    char *host, *device;
    void *allocation;
    size_t bytes;
};

static struct mirror mirror_of(tsr_handle h, const void *host, size_t bytes, size_t skew) {
    struct mirror m = {.host = (char *)host, .bytes = bytes};
    must_succeed(tsr_malloc(h, &m.allocation, skew + bytes + (bytes == 0)));
    m.device = (char *)m.allocation + skew;
    must_succeed(tsr_upload(h, m.device, host, bytes));
    return m;
}

static struct mirror mirror_of_array(const struct test_case *c, int operand, struct bytes array) {
    const uint64_t skew = c->placement == ASKEW ? hash_pair(c->seed, operand + c->threads) % 4 : 0;
    return mirror_of(c->gpu, array.low, array.high - array.low, skew * element_bytes(c->type));
}

static void *on_device(const struct mirror *m, const void *host) {
    return m->device + ((const char *)host - m->host);
}

static size_t result_bytes(const struct test_case *c) {
    if (!has_result(c->routine)) return 0;
    return gives_index(c->routine) ? 8 : element_bytes(result_type(c->routine, c->type));
}

static size_t factor_bytes(const struct test_case *c, int which) {
    return element_bytes(factor_type(c->routine, c->type, which));
}

/* Fresh, and no larger than the query says. */
static void *give_workspace(const struct call *call) {
    size_t bytes = 0;
    void *memory = NULL;
    must_succeed(tsr_begin_workspace_query(call->handle));
    must_succeed(make_call(call));
    must_succeed(tsr_end_workspace_query(call->handle, &bytes));
    must_succeed(tsr_malloc(call->handle, &memory, bytes + (bytes == 0)));
    must_succeed(tsr_set_workspace(call->handle, memory, bytes));
    return memory;
}

tsr_status call_on_gpu(const struct test_case *c, const struct call *call, struct bytes x,
                       struct bytes y) {
    tsr_handle h = c->gpu;
    struct mirror mirrors[5];
    int count = 0;
    struct call made = *call;
    made.handle = h;
    mirrors[count++] = mirror_of_array(c, 0, x);
    made.x = on_device(&mirrors[0], call->x);
    if (!c->shared) mirrors[count++] = mirror_of_array(c, 1, y);
    made.y = on_device(&mirrors[count - 1], call->y);
    const struct number alpha = factor_of(c, ALPHA);
    const bool may_lack_x = c->routine == AXPY || c->routine == AXPBY;
    if (may_lack_x && alpha.re == 0 && alpha.im == 0 && c->placement == ASKEW) made.x = NULL;
    if (c->device_scalars) {
        const size_t each = factor_bytes(c, ALPHA);
        mirrors[count] =
            mirror_of(h, call->alpha, c->routine == ROTM ? FACTORS * each : each, each);
        made.alpha = mirrors[count++].device;
        mirrors[count] = mirror_of(h, call->beta, factor_bytes(c, BETA), factor_bytes(c, BETA));
        made.beta = mirrors[count++].device;
        mirrors[count] = mirror_of(h, call->result, result_bytes(c), result_bytes(c));
        made.result = mirrors[count++].device;
    }
    must_succeed(tsr_set_pointer_mode(h, c->device_scalars ? TSR_POINTER_MODE_DEVICE
                                                           : TSR_POINTER_MODE_HOST));
    void *workspace = c->given_workspace ? give_workspace(&made) : NULL;

    /* A result on the host must be there when the call returns, and not come with a later wait. */
    char result[RESULT_BYTES];
    const tsr_status status = make_call(&made);
    memcpy(result, call->result, sizeof result);
    must_succeed(tsr_synchronize(h));
    memcpy(call->result, result, sizeof result);

    for (const struct mirror *m = mirrors; m < mirrors + count; m++) {
        must_succeed(tsr_download(h, m->host, m->device, m->bytes));
        must_succeed(tsr_free(h, m->allocation));
    }
    must_succeed(tsr_set_workspace(h, NULL, 0));
    must_succeed(tsr_free(h, workspace));
    return status;
}
