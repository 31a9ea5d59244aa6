#include "trial.h"

#include "float_mode.h"
#include "must.h"
#include "random.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

/* How many a case is run in, starting from the one that its seed picks. */
static int64_t placements_of(const struct target *target, const struct test_case *c) {
    enum { LARGE_WORK = 1000000, LARGE_BYTES = 32 << 10 };
    if (c->threads > 1) return 2;
    if (work_of(c) > LARGE_WORK) return 1;
    if (!target->is_cpu) return PLACEMENTS;
    return bytes_of(c) > LARGE_BYTES ? 1 : 2;
}

/* Operands that must not be read are null, but for y in half of the cases, where it is NaN.
 * With scalars on the device, all of them are NaN in a third of the cases. */
static bool is_passed(const struct test_case *c, enum role role) {
    if (role == ROLE_OUT) return true;
    if (!is_separate_input(c, role)) return false;
    if (c->device_scalars && c->seed % 3 == 0) return true;
    if (role == ROLE_Y) return !is_zero(beta_value(c)) || c->seed % 2 == 0;
    return has_product(c);
}

static void make_images(const struct test_case *c, struct image images[ROLES]) {
    for (enum role role = 0; role < ROLES; role++)
        images[role] = is_passed(c, role) ? image_make(c, role) : (struct image){0};
}

static void free_images(struct image images[ROLES]) {
    for (enum role role = 0; role < ROLES; role++) free(images[role].bytes);
}

/* An image goes to the target without the margin on the side where a page guards it. */
static int64_t leading_margin(enum placement placement) {
    return placement == AT_START ? 0 : IMAGE_MARGIN;
}

static struct upload upload_of(const struct test_case *c, enum role role, const struct image *image,
                               enum placement placement) {
    const int64_t before = leading_margin(placement),
                  after = placement == AT_END ? 0 : IMAGE_MARGIN;
    const int64_t lines = traits_of(c)->storage == DIAGONALS ? c->k + 1 : 2;
    const bool is_matrix = role == ROLE_A && (traits_of(c)->level3 || !is_update(c));
    const int64_t unused = is_matrix ? lines * layout_of(c, role).stride : 0;
    return (struct upload){.bytes = image->bytes + IMAGE_MARGIN - before,
                           .size = before + image->extent + after,
                           .reach = unused * element_bytes(c->type),
                           .type = c->type,
                           .placement = placement,
                           .writable = role == ROLE_OUT && !returns_at_once(c)};
}

/* Returns what went wrong, or null. */
static const char *run_in_mode(const struct target *target, const struct test_case *c,
                               const struct call *call) {
    if (!target->is_cpu) return target->run(call) == TSR_SUCCESS ? NULL : tsr_last_error();

    if (c->threads) tsr_set_num_threads(target->handle, (int)c->threads);
    float_mode_set(c->mode);
    const uint64_t controls = float_controls();
    feclearexcept(FE_ALL_EXCEPT);
    const tsr_status status = target->run(call);
    const int flags = has_clean_input(c) ? fetestexcept(FE_ALL_EXCEPT) : 0;
    const bool controls_kept = float_controls() == controls;
    float_mode_set(MODE_NEAREST);
    if (c->threads) tsr_set_num_threads(target->handle, 0);

    if (status != TSR_SUCCESS) return *tsr_last_error() ? tsr_last_error() : "the call failed";
    if (!controls_kept) return "the floating-point modes changed";
    if (flags & FE_INVALID) return "clean input raised the invalid flag";
    if (flags & FE_OVERFLOW) return "clean input raised the overflow flag";
    if (flags & FE_DIVBYZERO) return "clean input raised the divide-by-zero flag";
    return NULL;
}

/* A device has no read-only memory. */
static bool still_holds(const struct target *target, const struct block *block,
                        const struct upload *upload) {
    char *now = must_allocate(upload->size, 1);
    target->download(block, now, upload->size);
    const bool same = memcmp(now, upload->bytes, upload->size) == 0;
    free(now);
    return same;
}

/* Leaves the output's image, as the call left it, in after. */
static const char *run_placed(const struct target *target, const struct test_case *c,
                              const struct image images[ROLES], enum placement placement,
                              char *after) {
    struct scalars scalars;
    struct call call = call_of(c, &scalars);
    call.handle = target->handle;
    struct upload uploads[ROLES] = {0};
    struct block blocks[ROLES] = {0};
    for (enum role role = 0; role < ROLES; role++) {
        if (!images[role].bytes) continue;
        uploads[role] = upload_of(c, role, &images[role], placement);
        uploads[role].handle = target->handle;
        blocks[role] = target->upload(&uploads[role]);
        call.operand[role] = blocks[role].data + leading_margin(placement) -
                             images[role].skipped * element_bytes(c->type);
    }
    if (!is_separate_input(c, ROLE_Y)) call.operand[ROLE_Y] = call.operand[ROLE_OUT];

    if (c->batch_invariant) tsr_set_batch_invariant(target->handle, 1);
    const char *problem = run_in_mode(target, c, &call);
    if (c->batch_invariant) tsr_set_batch_invariant(target->handle, 0);

    target->download(&blocks[ROLE_OUT], after + IMAGE_MARGIN - leading_margin(placement),
                     uploads[ROLE_OUT].size);
    for (enum role role = 0; role < ROLES; role++) {
        if (!images[role].bytes) continue;
        if (!target->is_cpu && role != ROLE_OUT &&
            !still_holds(target, &blocks[role], &uploads[role]))
            problem = "an input was written";
        target->release(&blocks[role]);
    }
    return problem;
}

static uint64_t digest_of(const struct test_case *c, const struct value *result) {
    const struct ref_layout l = layout_of(c, ROLE_OUT).places;
    uint64_t digest = 0;
    for (int64_t j = 0; j < l.columns; j++) {
        for (int64_t i = ref_first_row(&l, j); i <= ref_last_row(&l, j); i++) {
            const int64_t at = i + j * l.rows;
            digest += hash_pair(bits_of(result[at].re), 2 * at);
            if (is_complex(c->type)) digest += hash_pair(bits_of(result[at].im), 2 * at + 1);
        }
    }
    return digest;
}

static struct verdict judge(const struct target *target, const struct test_case *c,
                            const struct image images[ROLES], enum placement placement,
                            bool ask_oracle) {
    const struct image *output = &images[ROLE_OUT];
    char *after = must_allocate(output->extent + 2 * IMAGE_MARGIN, 1);
    memcpy(after, output->bytes, output->extent + 2 * IMAGE_MARGIN);
    const char *problem = run_placed(target, c, images, placement, after);
    struct value *result = output_read(c, after + IMAGE_MARGIN, output->skipped);

    struct verdict verdict = {.digest = digest_of(c, result)};
    if (!problem && !only_output_changed(c, output, after))
        problem = "something beside the output's elements was written";
    /* A wrong element says more than the flag that came with it. */
    if ((!ask_oracle || oracle_accepts_images(c, images, result, verdict.problem)) && problem)
        snprintf(verdict.problem, PROBLEM_SIZE, "%s", problem);
    free(result);
    free(after);
    return verdict;
}

struct verdict trial_digest(const struct target *target, const struct test_case *c,
                            enum placement placement) {
    struct image images[ROLES];
    make_images(c, images);
    const struct verdict verdict = judge(target, c, images, placement, false);
    free_images(images);
    return verdict;
}

struct verdict trial_check(const struct target *target, const struct test_case *c) {
    struct image images[ROLES];
    make_images(c, images);
    const int64_t first = (int64_t)(hash_pair(c->seed, 0) % PLACEMENTS);
    const int64_t placements = placements_of(target, c);
    struct verdict verdict = judge(target, c, images, first, true);
    struct test_case alone = *c;
    alone.threads = smaller(c->threads, 1);
    for (int64_t next = 1; next < placements && passed(&verdict); next++) {
        const uint64_t digest = verdict.digest;
        verdict = judge(target, &alone, images, (first + next) % PLACEMENTS, false);
        if (passed(&verdict) && verdict.digest != digest)
            snprintf(verdict.problem, PROBLEM_SIZE,
                     "the bits change with the addresses or the thread count, or from run to run");
    }
    if (passed(&verdict) && !target->is_cpu && has_portable_bits(c) &&
        verdict.digest != judge(&host_target, c, images, first, false).digest)
        snprintf(verdict.problem, PROBLEM_SIZE, "the bits are not the CPU's");
    free_images(images);
    return verdict;
}
