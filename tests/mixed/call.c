#include "call.h"

#include "harness/must.h"
#include "tile/placement.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>

const char *const ex_names[EX_ROUTINES] = {
    "tsr_dot_ex",         "tsr_dotc_ex", "tsr_nrm2_ex", "tsr_axpy_ex",
    "tsr_scal_ex",        "tsr_rot_ex",  "tsr_gemm_ex", "tsr_gemm_strided_batched_ex",
    "tsr_gemm_batched_ex"};

const char *name_of_type(tsr_type type) {
    static const char *const ordinary[] = {"f64", "c32", "c64"};
    return type < TSR_F64 ? ref_formats[type].name : ordinary[type - TSR_F64];
}

tsr_status call_ex(tsr_handle h, const struct ex_call *c) {
    void *a = c->pointer[EX_A], *b = c->pointer[EX_B], *out = c->pointer[EX_C];
    const void *alpha = c->pointer[EX_ALPHA], *beta = c->pointer[EX_BETA];
    const tsr_type *type = c->type, compute = c->compute_type;
    const int64_t *step = c->step, *stride = c->stride, n = c->n;
    switch (c->routine) {
    case EX_DOT:
        return tsr_dot_ex(h, n, a, type[0], step[0], b, type[1], step[1], out, type[2], compute);
    case EX_DOTC:
        return tsr_dotc_ex(h, n, a, type[0], step[0], b, type[1], step[1], out, type[2], compute);
    case EX_NRM2: return tsr_nrm2_ex(h, n, a, type[0], step[0], out, type[2], compute);
    case EX_AXPY:
        return tsr_axpy_ex(h, n, alpha, type[3], a, type[0], step[0], b, type[1], step[1], compute);
    case EX_SCAL: return tsr_scal_ex(h, n, alpha, type[3], a, type[0], step[0], compute);
    case EX_ROT:
        return tsr_rot_ex(h, n, a, type[0], step[0], b, type[1], step[1], alpha, beta, type[3],
                          compute);
    case EX_GEMM:
        return tsr_gemm_ex(h, c->trans[0], c->trans[1], c->m, n, c->k, alpha, a, type[0], step[0],
                           b, type[1], step[1], beta, out, type[2], step[2], compute);
    case EX_LISTED:
        return tsr_gemm_batched_ex(h, c->trans[0], c->trans[1], c->m, n, c->k, alpha, a, type[0],
                                   step[0], b, type[1], step[1], beta, out, type[2], step[2],
                                   c->count, compute);
    default:
        return tsr_gemm_strided_batched_ex(
            h, c->trans[0], c->trans[1], c->m, n, c->k, alpha, a, type[0], step[0], stride[0], b,
            type[1], step[1], stride[1], beta, out, type[2], step[2], stride[2], c->count, compute);
    }
}

/* ---- Buffers ---- */

struct buffer new_buffer(struct trial *t, tsr_type type, int64_t elements) {
    void *data = trial_allocate(t, elements, ref_formats[type].bits / 8);
    const struct buffer b = {{{data, type, TSR_ND, 1, elements, elements}, 0, 0, 1, elements}, 0};
    const uint32_t filler = ref_formats[type].nan ? ref_formats[type].nan : 0x55;
    for (int64_t i = 0; i < elements; i++) set_code(&b.row, 0, i, filler);
    return b;
}

struct buffer scalar_buffer(struct trial *t, tsr_type type, double value) {
    const struct buffer b = new_buffer(t, type, 1);
    set_code(&b.row, 0, 0, ref_code_of_value(type, value, TSR_OVERFLOW_TO_INF));
    return b;
}

struct buffer copy_of(struct trial *t, const struct buffer *b) {
    struct buffer copy = *b;
    copy.row.tile.data = trial_allocate(t, ref_tile_bytes(&b->row.tile), 1);
    if (b->row.cols) memcpy(copy.row.tile.data, b->row.tile.data, ref_tile_bytes(&b->row.tile));
    return copy;
}

bool expect_buffer(struct trial *t, const struct buffer *b, const struct buffer *expected) {
    for (int64_t i = 0; i < b->row.cols; i++)
        if (!expect_code(t, &b->row, 0, i, code_at(&expected->row, 0, i))) return false;
    return true;
}

void add_to_digest(struct trial *t, const struct buffer *b) {
    for (int64_t i = 0; i < b->row.cols; i++)
        t->digest = hash_pair(t->digest,
                              isnan(value_at(&b->row, 0, i)) ? UINT64_MAX : code_at(&b->row, 0, i));
}

/* ---- Calls ---- */

static void describe(struct trial *t, const struct ex_call *c) {
    FILE *text = fmemopen(t->latest_call, sizeof t->latest_call - 1, "w");
    if (!text) give_up("fmemopen");
    fprintf(text, "routine=%s n=%" PRId64, ex_names[c->routine], c->n);
    if (c->routine >= EX_GEMM)
        fprintf(text, " m=%" PRId64 " k=%" PRId64 " count=%" PRId64 " trans=%c%c", c->m, c->k,
                c->count, "NTC"[c->trans[0]], "NTC"[c->trans[1]]);
    for (enum ex_role role = EX_A; role <= EX_C; role++)
        fprintf(text, " %c=%s:%" PRId64 ":%" PRId64, "abc"[role], name_of_type(c->type[role]),
                c -> step[role], c -> stride[role]);
    fprintf(text, " scalars=%s compute=%s", name_of_type(c->type[EX_ALPHA]),
            name_of_type(c->compute_type));
    fclose(text);
    if (t->shows_calls) fprintf(stderr, "%s\n", t->latest_call);
}

static struct {
    struct trial *trial;
    tsr_status (*entrance)(tsr_handle h, const struct ex_call *c);
    struct ex_call call;
    int kept_flags;
} pending;

static void succeed(struct trial *t, tsr_status status) {
    if (status != TSR_SUCCESS) reject(t, "%s", tsr_last_error());
}

static void make_pending_call(void) {
    const struct float_state state = enter_mode(MODE_NEAREST, false);
    const tsr_status status = pending.entrance(pending.trial->target->handle, &pending.call);
    leave_mode(pending.trial, state, pending.kept_flags);
    succeed(pending.trial, status);
}

/* Of exactly the queried size. */
static void *give_workspace(struct trial *t, tsr_handle h) {
    size_t bytes = 0;
    void *memory = NULL;
    succeed(t, tsr_begin_workspace_query(h));
    succeed(t, pending.entrance(h, &pending.call));
    succeed(t, tsr_end_workspace_query(h, &bytes));
    succeed(t, tsr_malloc(h, &memory, bytes));
    succeed(t, tsr_set_workspace(h, memory, bytes));
    return memory;
}

static void call_on_gpu(struct trial *t, bool scalars_on_device, void (*around)(void (*)(void))) {
    tsr_handle h = t->target->handle;
    succeed(t, tsr_set_pointer_mode(h, scalars_on_device ? TSR_POINTER_MODE_DEVICE
                                                         : TSR_POINTER_MODE_HOST));
    void *workspace = one_in(t, 2) ? give_workspace(t, h) : NULL;
    around(make_pending_call);
    succeed(t, tsr_synchronize(h));
    succeed(t, tsr_set_pointer_mode(h, TSR_POINTER_MODE_HOST));
    succeed(t, tsr_set_workspace(h, NULL, 0));
    succeed(t, tsr_free(h, workspace));
}

static void just_call(void (*call)(void)) { call(); }

static bool is_written(enum ex_routine routine, enum ex_role role) {
    if (role == EX_A) return routine == EX_SCAL || routine == EX_ROT;
    return role == EX_C || (role == EX_B && (routine == EX_AXPY || routine == EX_ROT));
}

static int64_t bytes_of_type(tsr_type type) {
    if (type < TSR_F64) return ref_formats[type].bits / 8;
    return type == TSR_C64 ? 16 : 8;
}

/* The list of an operand's members, from the last to the first, in the target's memory. */
static void *new_list(struct trial *t, const struct ex_call *c, enum ex_role role) {
    if (!c->pointer[role]) return NULL;
    const int64_t stride = c->stride[role] * bytes_of_type(c->type[role]);
    char **members = trial_allocate(t, c->count, sizeof *members);
    for (int64_t i = 0; i < c->count; i++)
        members[c->count - 1 - i] = (char *)c->pointer[role] + i * stride;
    void *list = NULL;
    succeed(t, tsr_malloc(t->target->handle, &list, c->count * sizeof *members));
    succeed(t, tsr_upload(t->target->handle, list, members, c->count * sizeof *members));
    return list;
}

bool run_ex(struct trial *t, tsr_status (*entrance)(tsr_handle h, const struct ex_call *c),
            struct ex_call c, const struct buffer buffers[EX_ROLES], bool is_clean) {
    describe(t, &c);
    const bool is_cpu = t->target->is_cpu;
    const bool scalars_on_device = one_in(t, 2) && !is_cpu;
    const bool x_is_in_y = buffers[EX_A].row.tile.data == buffers[EX_B].row.tile.data;
    struct placed placed[EX_ROLES] = {0};
    for (int role = EX_BETA; role >= EX_A; role--) {
        const struct buffer *b = &buffers[role];
        const bool is_scalar = role >= (c.routine < EX_GEMM ? EX_C : EX_ALPHA);
        char *start = b->row.tile.data;
        if (role == EX_A && x_is_in_y) {
            start = placed[EX_B].tile.data;
        } else if (!is_scalar || is_cpu || scalars_on_device) {
            placed[role] = place(t, &b->row, is_written(c.routine, role) ? WRITTEN : READ);
            start = placed[role].tile.data;
        }
        c.pointer[role] = start ? start + b->offset * ref_formats[b->row.tile.type].bits / 8 : NULL;
    }
    const int lists = c.routine == EX_LISTED ? EX_C + 1 : 0;
    for (int role = 0; role < lists; role++) c.pointer[role] = new_list(t, &c, role);
    pending.trial = t;
    pending.entrance = entrance;
    pending.call = c;
    pending.kept_flags = is_cpu && is_clean ? FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO : 0;
    void (*around)(void (*)(void)) = around_tile_call ? around_tile_call : just_call;
    if (is_cpu) {
        tsr_set_num_threads(t->target->handle, threads_for(t->run, draw(t, 1, 3)));
        around(make_pending_call);
    } else {
        call_on_gpu(t, scalars_on_device, around);
    }
    for (enum ex_role role = 0; role < EX_ROLES; role++) take_back(t, &placed[role]);
    for (int role = 0; role < lists; role++)
        succeed(t, tsr_free(t->target->handle, c.pointer[role]));
    return !*t->problem;
}
