#include "trial.h"

#include "harness/draw.h"
#include "harness/float_mode.h"
#include "harness/must.h"

#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>

static bool has_operand(const struct test_case *c, enum role role) {
    return role == ROLE_OUT || (role != ROLE_Y && is_separate_input(c, role));
}

/* Makes room for `count` outputs side by side, and returns the elements from one to the next. */
static int64_t interleave(struct test_case *c, int64_t count) {
    if (!traits_of(c)->level3) {
        int64_t *increment = takes(c, 'X') ? &c->incy : &c->incx;
        *increment *= count;
        return 1;
    }
    const int64_t run = larger(c->entrance == CBLAS_ROWS ? c->n : c->m, 1);
    int64_t *pad = takes(c, 'X') ? &c->pad_c : &c->pad_b;
    *pad = run * (count - 1);
    return run;
}

enum order { FORWARDS, BACKWARDS, SHUFFLED };
struct spacing {
    enum order order;
    int64_t gap, step; /* in elements; without a step, the gap lies between two extents */
    bool shared;
};

static struct stack make_stack(const struct test_case *c, enum role role, int64_t count,
                               struct spacing spacing) {
    const int64_t element = element_bytes(c->type);
    const struct image image = image_make(c, role);
    free(image.bytes);
    struct stack s = {.first = -image.skipped * element,
                      .place = must_allocate(count, sizeof(int64_t))};
    s.step = spacing.step ? spacing.step * element : image.extent + spacing.gap * element;
    if (spacing.shared) s.step = 0;
    s.size = image.extent + larger(count - 1, 0) * s.step;
    s.bytes = must_allocate(s.size, 1);
    fill_with_nans(c->type, SIGNALLING, s.bytes, s.size);
    uint64_t random = hash_pair(c->seed, role);
    for (int64_t i = 0; i < count; i++) {
        const int64_t other = spacing.order == SHUFFLED ? random_between(&random, 0, i) : i;
        s.place[i] = s.place[other];
        s.place[other] = spacing.order == BACKWARDS ? count - 1 - i : i;
    }
    struct test_case member = *c;
    for (int64_t i = 0; i < count && (i == 0 || s.step); i++, member.seed += 4)
        operand_fill(&member, role, s.bytes + i * s.step, image.skipped);
    return s;
}

static struct spacing draw_spacing(enum form form, enum role role, uint64_t *random) {
    static const int64_t gaps[] = {0, 0, 0, 0, 1, 5, 64};
    struct spacing s = {.gap = PICK(random, gaps)};
    if (random_between(random, 0, 2) == 0)
        s.order = random_between(random, BACKWARDS, form == STRIDED ? BACKWARDS : SHUFFLED);
    s.shared = role != ROLE_OUT && random_between(random, 0, 5) == 0;
    return s;
}

/* A later group is no larger than the first. It may be empty in any way. */
static struct test_case draw_group(const struct batch_case *b, int64_t *count, uint64_t *random) {
    struct test_case c = b->c;
    *count = random_between(random, 0, smaller(b->count, 5));
    c.m = random_between(random, 0, c.m);
    c.n = random_between(random, 0, c.n);
    c.k = random_between(random, 0, c.k);
    set_flags(&c, random_between(random, 0, FLAG_CYCLE - 1));
    draw_strides(&c, random);
    draw_numbers(&c, random);
    c.data = b->c.data;
    return c;
}

static char *member_at(const struct stack *s, char *bytes, int64_t i) {
    return bytes + s->first + s->place[i] * s->step;
}

static void prepare_group(struct prepared *p, int64_t g, struct test_case c, bool plain,
                          uint64_t *random) {
    const int64_t count = p->groups[g].count, element = element_bytes(c.type);
    const bool interleaves = !plain && count > 0 && random_between(random, 0, 5) == 0;
    const int64_t output_step = interleaves ? interleave(&c, count) : 0;
    struct scalars scalars;
    struct call *call = &p->groups[g].call;
    *call = call_of(&c, &scalars);
    call->alpha = memcpy(p->scalars + g * element, call->alpha, element);
    call->beta = memcpy(p->scalars + (p->group_count + g) * element, call->beta, element);

    for (enum role role = 0; role < ROLES; role++) {
        const bool unread = role != ROLE_OUT && !has_product(&c) && !c.device_scalars;
        if (!has_operand(&c, role) || unread) continue;
        struct spacing spacing =
            plain ? (struct spacing){0} : draw_spacing(p->call.form, role, random);
        if (role == ROLE_OUT) spacing.step = output_step;
        struct stack *s = &p->stacks[g][role];
        *s = make_stack(&c, role, count, spacing);
        s->block = p->target->upload(
            &(struct upload){.handle = p->target->handle,
                             .bytes = s->bytes,
                             .size = s->size,
                             .type = c.type,
                             .placement = random_between(random, 0, PLACEMENTS - 1),
                             .writable = role == ROLE_OUT});
        for (int64_t i = 0; i < count && s->block.data; i++)
            p->lists[role][p->members + i] = member_at(s, s->block.data, i);
        p->call.operand[role] =
            p->call.form == STRIDED ? p->lists[role][0] : (void *)p->lists[role];
        p->call.stride[role] = (spacing.order == BACKWARDS ? -s->step : s->step) / element;
    }
    p->members += count;
}

struct prepared batch_prepare(const struct target *target, const struct batch_case *b, bool plain) {
    const int64_t groups = b->form == GROUPED ? b->groups : 1, element = element_bytes(b->c.type);
    struct prepared p = {.target = target,
                         .groups = must_allocate(groups, sizeof *p.groups),
                         .stacks = must_allocate(groups, sizeof *p.stacks),
                         .group_count = groups,
                         .device_scalars = b->c.device_scalars,
                         .given_workspace = b->c.given_workspace,
                         .scalars = must_allocate(2 * groups, element)};
    p.call = (struct batch_call){
        b->form,        p.groups,           groups,
        target->handle, .alpha = p.scalars, .beta = p.scalars + groups * element};
    for (enum role role = 0; role < ROLES; role++)
        p.lists[role] = must_allocate(groups * b->count, sizeof(char *));
    uint64_t random = b->c.seed;
    const int64_t largest = random_between(&random, 0, groups - 1);
    for (int64_t g = 0; g < groups; g++) {
        p.groups[g].count = b->count;
        prepare_group(&p, g,
                      plain || g == largest ? b->c : draw_group(b, &p.groups[g].count, &random),
                      plain, &random);
    }
    return p;
}

static struct block upload_words(const struct target *target, const void *words, int64_t size) {
    return target->upload(&(struct upload){.handle = target->handle,
                                           .bytes = words,
                                           .size = size,
                                           .type = TYPE_D,
                                           .placement = AT_END});
}

static tsr_status run_on_device(const struct prepared *p, struct batch_call call) {
    tsr_handle h = call.handle;
    const int64_t bytes = p->group_count * element_bytes(p->groups->call.type);
    const struct block scalars = upload_words(p->target, p->scalars, 2 * bytes);
    if (p->device_scalars) {
        call.alpha = scalars.data;
        call.beta = scalars.data + bytes;
    }
    must_succeed(tsr_set_pointer_mode(h, p->device_scalars ? TSR_POINTER_MODE_DEVICE
                                                           : TSR_POINTER_MODE_HOST));
    void *workspace = NULL;
    if (p->given_workspace) {
        size_t needed = 0;
        must_succeed(tsr_begin_workspace_query(h));
        call_batch(&call); /* a failure will repeat itself */
        must_succeed(tsr_end_workspace_query(h, &needed));
        must_succeed(tsr_malloc(h, &workspace, needed ? needed : 16));
        must_succeed(tsr_set_workspace(h, workspace, needed));
    }
    tsr_status status = call_batch(&call);
    if (status == TSR_SUCCESS) status = tsr_synchronize(h);
    must_succeed(tsr_set_workspace(h, NULL, 0));
    must_succeed(tsr_set_pointer_mode(h, TSR_POINTER_MODE_HOST));
    must_succeed(tsr_free(h, workspace));
    p->target->release(&scalars);
    return status;
}

tsr_status batch_run(const struct prepared *p) {
    struct batch_call call = p->call;
    struct block lists[ROLES] = {0};
    for (enum role role = 0; role < ROLES; role++) {
        if (call.form == STRIDED || !call.operand[role]) continue;
        lists[role] = upload_words(p->target, p->lists[role], p->members * (int64_t)sizeof(char *));
        call.operand[role] = lists[role].data;
    }
    const tsr_status status = p->target->is_cpu ? call_batch(&call) : run_on_device(p, call);
    for (enum role role = 0; role < ROLES; role++)
        if (lists[role].allocation || lists[role].room.start) p->target->release(&lists[role]);
    return status;
}

static double real_at(int64_t type, const char *bytes) {
    return is_single(type) ? *(const float *)bytes : *(const double *)bytes;
}

/* A NaN that the call made is quiet, and its sign and payload are free. */
static bool is_quiet_nan(int64_t type, const char *bytes) {
    if (is_single(type)) return (~*(const uint32_t *)bytes & 0x7fc00000U) == 0;
    return (~*(const uint64_t *)bytes & 0x7ff8000000000000U) == 0;
}

/* The first byte that differs, or -1. A tolerance below 0 asks for the same bits. */
static int64_t first_difference(const struct stack *s, const char *got, int64_t type,
                                double tolerance) {
    if (memcmp(got, s->bytes, s->size) == 0) return -1;
    for (int64_t at = 0; at < s->size; at += real_bytes(type)) {
        if (memcmp(got + at, s->bytes + at, real_bytes(type)) == 0) continue;
        if (is_quiet_nan(type, got + at) && is_quiet_nan(type, s->bytes + at)) continue;
        const double want = real_at(type, s->bytes + at);
        if (!(fabs(real_at(type, got + at) - want) <= tolerance * (1 + fabs(want)))) return at;
    }
    return -1;
}

bool batch_matches(const struct prepared *p, double tolerance, char problem[PROBLEM_SIZE]) {
    const int64_t type = p->groups->call.type;
    int64_t at = -1;
    for (int64_t i = 0; i < p->group_count * ROLES && at < 0; i++) {
        const struct stack *s = &p->stacks[i / ROLES][i % ROLES];
        if (!s->size || (p->target->is_cpu && i % ROLES != ROLE_OUT)) continue; /* read-only */
        char *got = must_allocate(s->size, 1);
        p->target->download(&s->block, got, s->size);
        at = first_difference(s, got, type, i % ROLES == ROLE_OUT ? tolerance : -1);
        if (at >= 0)
            snprintf(problem, PROBLEM_SIZE,
                     "group %" PRId64 ", %s with members %" PRId64 " bytes apart: byte %" PRId64
                     " holds %.17g, not %.17g",
                     i / ROLES, i % ROLES == ROLE_OUT ? "the output" : "an input", s->step, at,
                     real_at(type, got + at), real_at(type, s->bytes + at));
        free(got);
    }
    return at < 0;
}

void batch_release(const struct prepared *p) {
    for (int64_t i = 0; i < p->group_count * ROLES; i++) {
        const struct stack *s = &p->stacks[i / ROLES][i % ROLES];
        if (s->bytes) p->target->release(&s->block);
        free(s->bytes);
        free(s->place);
    }
    for (enum role role = 0; role < ROLES; role++) free(p->lists[role]);
    free(p->groups);
    free(p->stacks);
    free(p->scalars);
}

/* On the host's copies. */
static void run_singly(const struct prepared *p) {
    for (int64_t g = 0; g < p->group_count; g++) {
        struct call call = p->groups[g].call;
        for (int64_t i = 0; i < p->groups[g].count; i++) {
            for (enum role role = 0; role < ROLES; role++) {
                const struct stack *s = &p->stacks[g][role];
                call.operand[role] = s->bytes ? member_at(s, s->bytes, i) : NULL;
            }
            must_succeed(call_library(&call));
        }
    }
}

static double tolerance_of(const struct target *target, const struct test_case *c) {
    if (target->is_cpu || has_portable_bits(c)) return -1;
    if (c->data == DATA_INTEGERS && !is_solve(c)) return 0;
    return 16 * (double)(reach_of(c) + 8) * (is_single(c->type) ? FLT_EPSILON : DBL_EPSILON);
}

/* A native call gets its settings from a handle of its own, and the process has the others. */
static tsr_status run_with_settings(struct prepared *p, const struct test_case *c) {
    tsr_handle h = NULL;
    if (c->entrance == NATIVE) must_succeed(tsr_create(&h));
    tsr_set_num_threads(h, (int)c->threads);
    tsr_set_batch_invariant(NULL, !c->batch_invariant);
    tsr_set_batch_invariant(h, (int)c->batch_invariant);
    p->call.handle = h;
    const tsr_status status = batch_run(p);
    tsr_destroy(h);
    return status;
}

static tsr_status run_in_mode(const struct prepared *p, const struct test_case *c) {
    tsr_set_batch_invariant(p->call.handle, (int)c->batch_invariant);
    const tsr_status status = batch_run(p);
    tsr_set_batch_invariant(p->call.handle, 0);
    return status;
}

/* Of what the single calls have left in the outputs. */
static uint64_t digest_of(const struct prepared *p, int64_t type) {
    uint64_t digest = 0;
    for (int64_t g = 0; g < p->group_count; g++) {
        const struct stack *s = &p->stacks[g][ROLE_OUT];
        for (int64_t at = 0; at < s->size; at += real_bytes(type))
            digest += hash_pair(bits_of(real_at(type, s->bytes + at)), at + g);
    }
    return digest;
}

struct verdict batch_check(const struct target *target, const struct batch_case *b) {
    const struct test_case *c = &b->c;
    struct verdict verdict = {0};
    struct prepared p = batch_prepare(target, b, false);
    float_mode_set(c->mode);
    feclearexcept(FE_ALL_EXCEPT);
    const tsr_status status = target->is_cpu ? run_with_settings(&p, c) : run_in_mode(&p, c);
    const int flags = fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO);
    tsr_set_num_threads(NULL, 1);
    tsr_set_batch_invariant(NULL, (int)c->batch_invariant);
    run_singly(&p);
    tsr_set_batch_invariant(NULL, 0);
    tsr_set_num_threads(NULL, 0);
    float_mode_set(MODE_NEAREST);

    if (status != TSR_SUCCESS)
        snprintf(verdict.problem, PROBLEM_SIZE, "the call failed: %s", tsr_last_error());
    else if (batch_matches(&p, tolerance_of(target, c), verdict.problem) && target->is_cpu &&
             has_clean_input(c) && flags)
        snprintf(verdict.problem, PROBLEM_SIZE, "clean input raised a floating-point flag");
    verdict.digest = digest_of(&p, c->type);
    batch_release(&p);
    return verdict;
}
