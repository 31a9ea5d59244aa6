#include "trial.h"

#include "harness/float_mode.h"
#include "harness/must.h"
#include "reference/products.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>

struct extension_case plain_extension(enum extension routine, enum type type, int64_t m,
                                      int64_t n) {
    return (struct extension_case){routine,     type,      .m = routine >= TPTTR ? n : m,
                                   .n = n,      .incx = 1, .factor = {SCALAR_ANY, SCALAR_ANY},
                                   .threads = 1};
}

/* ---- Where the elements lie. i and j are always those of the result. ---- */

static bool is_read(const struct extension_case *c, enum operand which) {
    if (c->routine == GEAM) return c->factor[which] != SCALAR_ZERO;
    return which == FIRST || c->routine == DGMM;
}

static bool is_vector(const struct extension_case *c, enum operand which) {
    return c->routine == DGMM && which == SECOND;
}

static bool is_turned(const struct extension_case *c, enum operand which) {
    return which != OUTPUT && c->trans[which] != TSR_NO_TRANS;
}

static int64_t stride_of(const struct extension_case *c, enum operand which) {
    if (is_vector(c, which)) return c->incx;
    const int64_t least = is_turned(c, which) ? c->n : c->m;
    const int64_t pad = c->pad[which != OUTPUT && c->is_output[which] ? OUTPUT : which];
    return padded(least, pad);
}

static struct span rows_of(const struct extension_case *c, int64_t j) {
    if (c->routine < TPTTR) return (struct span){0, c->m - 1};
    return c->uplo == TSR_LOWER ? (struct span){j, c->n - 1} : (struct span){0, j};
}

/* A vector stands for the matrix whose every column, or every row, it is. */
static struct ref_layout places_of(const struct extension_case *c, enum operand which) {
    const int64_t stride = stride_of(c, which);
    if (is_vector(c, which) && c->side == TSR_LEFT) return ref_vector_layout(c->m, stride);
    if (is_vector(c, which)) return ref_transposed_layout(ref_vector_layout(c->n, stride));
    if (c->routine == (which == OUTPUT ? TRTTP : TPTTR)) return ref_packed_layout(c->n, c->uplo);
    if (is_turned(c, which)) return ref_transposed_layout(ref_full_layout(c->n, c->m, stride));
    return ref_full_layout(c->m, c->n, stride);
}

static inline int64_t place_of(const struct staged_case *s, enum operand which, int64_t i,
                               int64_t j) {
    return ref_position(&s->places[which], i, j);
}

static inline char *element_in(const struct staged_case *s, char *image, enum operand which,
                               int64_t i, int64_t j) {
    return image + IMAGE_MARGIN + place_of(s, which, i, j) * element_bytes(s->c.type);
}

/* ---- The operands ---- */

static inline double drawn_real(const struct extension_case *c, uint64_t bits) {
    if (c->data == DATA_INTEGERS) return random_integer(bits);
    if (c->data == DATA_INF_IN_X && bits % 16 == 0) return bits & 16 ? INFINITY : NAN;
    const double tiny = is_single(c->type) ? 0x1p-122 : 0x1p-1018;
    return random_real(c->type, bits) * (c->data == DATA_TINY ? tiny : 1);
}

/* It depends on no stride, but for an increment of 0. */
static inline struct value drawn_value(const struct extension_case *c, enum operand which,
                                       int64_t i, int64_t j) {
    if (is_vector(c, which) && (c->side == TSR_RIGHT || !c->incx)) i = 0;
    if (is_vector(c, which) && (c->side == TSR_LEFT || !c->incx)) j = 0;
    const uint64_t bits = hash_pair(c->seed, ((j << 30) + i) * OPERANDS + which);
    return (struct value){drawn_real(c, bits),
                          is_complex(c->type) ? drawn_real(c, hash_pair(bits, 0)) : 0};
}

static struct value factor_of(const struct extension_case *c, enum operand which) {
    static const struct value fixed[] = {
        [SCALAR_ONE] = {1, 0}, [SCALAR_I] = {0, 1}, [SCALAR_ONE_PLUS_I] = {1, 1}};
    if (c->factor[which] != SCALAR_ANY) return fixed[c->factor[which]];
    if (c->data == DATA_INTEGERS)
        return which == FIRST ? (struct value){2, -3} : (struct value){-3, 2};
    const uint64_t bits = hash_pair(~c->seed, which);
    return (struct value){random_real(c->type, bits),
                          bits % 3 ? random_real(c->type, hash_pair(bits, 0)) : 0};
}

static enum operand home_of(const struct extension_case *c, enum operand which) {
    return which != OUTPUT && c->is_output[which] ? OUTPUT : which;
}

static int64_t size_of(const struct image *image) { return image->extent + 2 * IMAGE_MARGIN; }

static struct image blank_image(const struct staged_case *s, enum operand which) {
    const int64_t last =
        larger(place_of(s, which, 0, 0), place_of(s, which, s->c.m - 1, s->c.n - 1));
    struct image image = {.extent = (last + 1) * element_bytes(s->c.type)};
    image.bytes = must_allocate(size_of(&image), 1);
    fill_with_nans(s->c.type, SIGNALLING, image.bytes, size_of(&image));
    return image;
}

static void fill(struct staged_case *s, enum operand which) {
    const struct extension_case *c = &s->c;
    char *image = s->images[home_of(c, which)].bytes;
    for (int64_t j = 0; j < c->n; j++)
        for (int64_t i = rows_of(c, j).first, last = rows_of(c, j).last; i <= last; i++)
            value_store(c->type, drawn_value(c, which, i, j), false,
                        element_in(s, image, which, i, j));
}

/* An image goes to the target without the margin on the side where a page guards it. */
static int64_t skipped(const struct staged_case *s) {
    return s->placement == AT_START ? IMAGE_MARGIN : 0;
}

static int64_t uploaded(const struct staged_case *s, enum operand which) {
    return size_of(&s->images[which]) - (s->placement == ASKEW ? 0 : IMAGE_MARGIN);
}

static void stage_factors(struct staged_case *s) {
    tsr_handle h = s->target->handle;
    for (enum operand which = FIRST; which < OUTPUT; which++)
        value_store(s->c.type, factor_of(&s->c, which), false, s->factors[which]);
    if (s->c.device_scalars && (tsr_malloc(h, &s->device_factors, sizeof s->factors) ||
                                tsr_upload(h, s->device_factors, s->factors, sizeof s->factors)))
        give_up(tsr_last_error());
    s->call.factor[FIRST] = s->c.device_scalars ? s->device_factors : s->factors;
    s->call.factor[SECOND] = (const char *)s->call.factor[FIRST] + sizeof s->factors[FIRST];
    if (!s->target->is_cpu) tsr_set_pointer_mode(h, s->c.device_scalars);
}

void stage_case(struct staged_case *s, const struct target *target, const struct extension_case *c,
                enum placement placement) {
    *s = (struct staged_case){target, *c, .placement = placement};
    s->call = (struct extension_call){c->routine, c->type, {c->trans[FIRST], c->trans[SECOND]},
                                      c->side,    c->uplo, .m = c->m,
                                      .n = c->n};
    stage_factors(s);
    for (enum operand which = FIRST; which < OPERANDS; which++) {
        s->call.stride[which] = stride_of(c, which);
        s->places[which] = places_of(c, which);
        /* A matrix that is not read is null, or with factors on the device it may hold NaN. */
        const bool is_passed_anyway = c->device_scalars && placement != AT_END;
        if (which == OUTPUT || (!c->is_output[which] && (is_read(c, which) || is_passed_anyway)))
            s->images[which] = blank_image(s, which);
    }
    for (enum operand which = FIRST; which < OPERANDS; which++) {
        if (which != OUTPUT && is_read(c, which)) fill(s, which);
        if (!s->images[which].bytes) continue;
        s->blocks[which] = target->upload(&(struct upload){
            target->handle, s->images[which].bytes + skipped(s), uploaded(s, which),
            .type = c->type, .placement = placement, .writable = which == OUTPUT});
        s->call.operand[which] = s->blocks[which].data + IMAGE_MARGIN - skipped(s);
    }
    for (enum operand which = FIRST; which < OUTPUT; which++)
        s->call.operand[which] = s->call.operand[home_of(c, which)];
}

void release_case(struct staged_case *s) {
    for (enum operand which = FIRST; which < OPERANDS; which++) {
        if (s->images[which].bytes) s->target->release(&s->blocks[which]);
        free(s->images[which].bytes);
    }
    tsr_free(s->target->handle, s->device_factors);
}

static char *downloaded(const struct staged_case *s, enum operand which) {
    if (!s->images[which].bytes) give_up("an operand that was never staged is being read back");
    char *now = must_allocate(size_of(&s->images[which]), 1);
    memcpy(now, s->images[which].bytes, size_of(&s->images[which]));
    s->target->download(&s->blocks[which], now + skipped(s), uploaded(s, which));
    return now;
}

bool is_unchanged(const struct staged_case *s, enum operand which) {
    if (!s->images[which].bytes) return true;
    char *now = downloaded(s, which);
    const bool same = memcmp(now, s->images[which].bytes, size_of(&s->images[which])) == 0;
    free(now);
    return same;
}

/* ---- The judgement ---- */

/* An input and its factor, in the reference's terms. One that is not read has no data. */
struct input {
    struct ref_matrix matrix;
    struct ref_value factor;
};

static struct input input_of(const struct staged_case *s, enum operand which) {
    const struct extension_case *c = &s->c;
    const enum ref_type type = reference_type(c->type);
    struct input input = {.matrix = {.type = type,
                                     .layout = s->places[which],
                                     .conjugated = c->trans[which] == TSR_CONJ_TRANS},
                          .factor = ref_load(type, s->factors[which], 0)};
    if (is_read(c, which)) input.matrix.data = s->images[home_of(c, which)].bytes + IMAGE_MARGIN;
    if (is_vector(c, which) && c->side == TSR_RIGHT) input.matrix = ref_transposed(input.matrix);
    return input;
}

/* The input that the call only copies, or OUTPUT. */
static enum operand copied(const struct extension_case *c) {
    if (c->routine >= TPTTR) return FIRST;
    if (c->routine == DGMM || (is_read(c, FIRST) && is_read(c, SECOND))) return OUTPUT;
    if (c->factor[FIRST] == SCALAR_ONE) return FIRST;
    return c->factor[SECOND] == SCALAR_ONE ? SECOND : OUTPUT;
}

/* Each of up to four real products, and each sum, is rounded once or flushed to zero. */
static long double error_bound(const struct extension_case *c, struct ref_sum wanted) {
    if (c->data == DATA_INTEGERS) return 0;
    const enum ref_type type = reference_type(c->type);
    const long double rounding = 4 * ref_epsilon(type) * wanted.size;
    return c->data == DATA_TINY ? rounding + 8 * ref_least_normal(type) : rounding;
}

static bool is_right(const struct extension_case *c, const struct input inputs[2], int64_t i,
                     int64_t j, struct value got) {
    if (copied(c) != OUTPUT) {
        const struct ref_value v = ref_element(&inputs[copied(c)].matrix, i, j);
        return bits_of(got.re) == bits_of(v.re) && bits_of(got.im) == bits_of(v.im);
    }
    const struct input *a = &inputs[FIRST];
    const struct input *b = &inputs[SECOND];
    const struct ref_sum wanted =
        c->routine == GEAM
            ? ref_combined_element(a->factor, &a->matrix, b->factor, &b->matrix, i, j)
            : ref_diagonal_product_element(c->side, &a->matrix, &b->matrix, i, j);
    if (isfinite(wanted.size))
        return ref_agrees(reference_value(got), wanted, error_bound(c, wanted));
    /* Then the oracle too has read one of the NaNs that stand where nothing may be read. */
    if (c->data != DATA_INF_IN_X) return false;
    /* With a complex factor, which part is Inf and which NaN depends on how it is formed. */
    const bool has_complex_factor =
        c->routine == GEAM ? a->factor.im != 0 || b->factor.im != 0 : is_complex(c->type);
    if (has_complex_factor) return !isfinite(got.re) || !isfinite(got.im);
    return ref_agrees(reference_value(got), wanted, INFINITY);
}

struct verdict judge_case(const struct staged_case *s) {
    const struct extension_case *c = &s->c;
    const struct input inputs[] = {input_of(s, FIRST), input_of(s, SECOND)};
    struct verdict verdict = {0};
    char *before = s->images[OUTPUT].bytes, *after = downloaded(s, OUTPUT);
    for (int64_t j = 0; j < c->n && passed(&verdict); j++) {
        const struct span rows = rows_of(c, j);
        for (int64_t i = rows.first; i <= rows.last; i++) {
            const struct value got = value_load(c->type, element_in(s, after, OUTPUT, i, j));
            verdict.digest += hash_pair(bits_of(got.re) + 3 * bits_of(got.im), i + j * c->m);
            if (!is_right(c, inputs, i, j, got))
                snprintf(verdict.problem, PROBLEM_SIZE,
                         "element (%" PRId64 ", %" PRId64 ") is %.17g%+.17gi, which is wrong", i, j,
                         got.re, got.im);
        }
        memcpy(element_in(s, after, OUTPUT, rows.first, j),
               element_in(s, before, OUTPUT, rows.first, j),
               (rows.last + 1 - rows.first) * element_bytes(c->type));
    }
    /* On the host, inputs are read-only. */
    const bool inputs_kept =
        s->target->is_cpu || (is_unchanged(s, FIRST) && is_unchanged(s, SECOND));
    if (passed(&verdict) &&
        (!inputs_kept || memcmp(before, after, size_of(&s->images[OUTPUT])) != 0))
        snprintf(verdict.problem, PROBLEM_SIZE,
                 "something beside the output's elements was written");
    free(after);
    return verdict;
}

/* Returns what went wrong, or null. */
static const char *make_call(const struct staged_case *s) {
    tsr_handle h = s->target->handle;
    if (!s->target->is_cpu)
        return call_extension(h, &s->call) || tsr_synchronize(h) ? tsr_last_error() : NULL;
    tsr_set_num_threads(h, (int)s->c.threads);
    float_mode_set(s->c.mode);
    const uint64_t controls = float_controls();
    feclearexcept(FE_ALL_EXCEPT);
    const tsr_status status = call_extension(h, &s->call);
    const bool raised =
        s->c.data != DATA_INF_IN_X && fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO);
    const bool controls_kept = float_controls() == controls;
    float_mode_set(MODE_NEAREST);
    if (status != TSR_SUCCESS) return tsr_last_error();
    if (!controls_kept) return "the floating-point modes changed";
    return raised ? "clean input raised a flag" : NULL;
}

struct verdict try_case(const struct target *target, const struct extension_case *c,
                        enum placement placement) {
    struct staged_case s;
    stage_case(&s, target, c, placement);
    const char *problem = make_call(&s);
    struct verdict verdict = judge_case(&s);
    if (problem) snprintf(verdict.problem, PROBLEM_SIZE, "%s", problem);
    release_case(&s);
    return verdict;
}
