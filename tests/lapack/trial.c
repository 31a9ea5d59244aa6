#include "judge.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static const char *const slot_names[SLOTS] = {"A", "B", "T", "tau", "the pivots"};

void complain(struct lapack_trial *t, const char *format, ...) {
    if (!passed(&t->verdict)) return;
    va_list values;
    va_start(values, format);
    vsnprintf(t->verdict.problem, PROBLEM_SIZE, format, values);
    va_end(values);
}

/* ---- The call ---- */

/* Each step takes the driver's arguments of the same names. */
static tsr_status call_steps(struct placed_call *p) {
    tsr_status status = TSR_SUCCESS;
    for (int i = 0; i < 2 && status == TSR_SUCCESS && (i == 0 || info_of(p) == 0); i++) {
        struct lapack_case c = p->call.c;
        c.routine = lapack_routine_named(routine_of(&c)->steps[i]);
        struct lapack_call step = lapack_call_of(&c);
        for (struct argument *own = step.arguments; own < step.arguments + step.count; own++) {
            const struct argument *given = argument_named(&p->call, own->name);
            if (given) *own = *given;
        }
        status = call_lapack(&step);
    }
    return status;
}

static void make_call(struct lapack_trial *t, struct placed_call *p) {
    const struct lapack_case *c = &t->c;
    tsr_set_num_threads(NULL, (int)c->threads);
    tsr_set_batch_invariant(NULL, (int)c->batch_invariant);
    feclearexcept(FE_ALL_EXCEPT);
    const tsr_status status = c->in_steps ? call_steps(p) : call_lapack(&p->call);
    const int flags = fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO);
    if (status != TSR_SUCCESS) complain(t, "refused: %s", tsr_last_error());
    if (flags && is_well_scaled(c))
        complain(t, "the call raised a flag:%s%s%s", flags & FE_INVALID ? " invalid" : "",
                 flags & FE_OVERFLOW ? " overflow" : "",
                 flags & FE_DIVBYZERO ? " divide-by-zero" : "");
}

/* ---- What it stored ---- */

static void require_only_outputs_changed(struct lapack_trial *t, enum slot slot) {
    const struct stored *s = &t->slots[slot];
    const struct ref_layout *region = &s->region[ON_RETURN];
    int64_t checked = 0;
    for (int64_t j = 0; j <= region->columns; j++) {
        const int64_t first = ref_first_row(region, j), last = ref_last_row(region, j);
        if (j < region->columns && first > last) continue;
        const int64_t next =
            j < region->columns ? ref_position(region, first, j) * s->element : stored_bytes(s);
        if (memcmp(s->bytes[ON_ENTRY] + checked, s->bytes[ON_RETURN] + checked, next - checked) !=
            0)
            complain(t, "an unused place of %s changed, near column %" PRId64, slot_names[slot], j);
        checked = next + (last - first + 1) * s->element;
    }
}

/* The part of an output that has a meaning, which a failure cuts short. */
static struct ref_layout specified_region(const struct lapack_trial *t, enum slot slot) {
    const struct lapack_case *c = &t->c;
    struct ref_layout region = t->slots[slot].region[ON_RETURN];
    if (t->info <= 0 || takes_factors(c)) return region;
    if (slot == SLOT_A && method_of(c) == BY_CHOLESKY)
        region.rows = region.columns = smaller(t->info - 1, c->n);
    const bool is_gtsv = form_of(c) == TRIDIAGONAL && method_of(c) == BY_LU;
    if (is_gtsv || (slot == SLOT_B && action_of(c) == FITS)) region.columns = 0;
    return region;
}

static uint64_t digest_of(const struct lapack_trial *t, enum slot slot) {
    const struct stored *s = &t->slots[slot];
    const struct ref_layout region = specified_region(t, slot);
    uint64_t digest = 0;
    EACH_IN_REGION(i, j, &region) {
        if (slot == SLOT_PIVOTS) {
            digest = hash_pair(digest, pivots_in(t, ON_RETURN)[i]);
        } else {
            const struct value v = value_load(t->c.type, element_in(s, ON_RETURN, i, j));
            digest = hash_pair(digest, bits_of(v.re) + 3 * bits_of(v.im));
        }
    }
    return digest;
}

void perform_trial(struct lapack_trial *t) {
    struct placed_call placed;
    place_call(t, &placed);
    make_call(t, &placed);
    collect_results(t, &placed);
    t->verdict.digest = (uint64_t)t->info;
    for (enum slot slot = 0; slot < SLOTS; slot++) {
        if (!t->slots[slot].is_output) continue;
        require_only_outputs_changed(t, slot);
        t->slots[slot].digest = digest_of(t, slot);
        t->verdict.digest = hash_pair(t->verdict.digest, t->slots[slot].digest);
    }
}

/* ---- A case ---- */

/* The second run takes the place of the first, whose results are no longer needed. */
static void require_same_bits(struct lapack_trial *t, const struct lapack_case *again) {
    const struct lapack_trial first = *t;
    t->c = *again;
    perform_trial(t);
    if (t->info != first.info)
        complain(t, "the info is %" PRId64 ", and not %" PRId64, t->info, first.info);
    for (enum slot slot = 0; slot < SLOTS; slot++)
        if (t->slots[slot].digest != first.slots[slot].digest)
            complain(t, "other bits in %s", slot_names[slot]);
    if (passed(&t->verdict)) return;

    char changes[CASE_TEXT_SIZE] = "";
    fields_format(lapack_fields, again, &first.c, changes);
    const size_t used = strlen(t->verdict.problem);
    snprintf(t->verdict.problem + used, PROBLEM_SIZE - used, ", in a second run with %.200s",
             changes);
}

struct verdict check_lapack_case(const struct lapack_case *c, const struct lapack_case *again) {
    struct lapack_trial t = make_trial(c);
    perform_trial(&t);
    if (passed(&t.verdict)) judge_trial(&t);
    if (passed(&t.verdict)) require_same_bits(&t, again);
    free_trial(&t);
    return t.verdict;
}
