/* A routine that starts from factors gets made-up ones, so no library's input depends on a library.
 * They are valid and well conditioned, and have random pivots. */
#include "lapack_operands.h"

#include "bench/random.h"
#include "matrices.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

/* The copies of a small call fill at most half of a small L1, and are enough to hide the clock. */
enum { BYTES_OF_COPIES = 16 << 10, MOST_COPIES = 128 };

/* A random matrix with w elements of magnitude up to 1 in a row has a norm of about 1.5 sqrt(w).
 * Divided by so many times sqrt(w), it leaves a diagonal of 1 or more well in charge. */
#define DOMINANCE 3

char code_of_array(const struct problem *p, int which) {
    if (which == TAU && takes(p->routine->operation, 'E')) return 'E';
    return "ABCTP"[which];
}

struct ref_matrix view_of(const struct problem *p, const struct member *member, int which) {
    const struct matrix *matrix = matrix_of(p, code_of_array(p, which));
    struct ref_matrix view = {.data = member->of[which],
                              .type = p->type,
                              .layout = layout_of_matrix(matrix),
                              .unit_diagonal = p->diag == 'U' && which == MATRIX_A};
    if (matrix->structure == SYMMETRIC) view.structure = REF_SYMMETRIC;
    if (matrix->structure == HERMITIAN) view.structure = REF_HERMITIAN;
    return view;
}

struct ref_matrix as_columns(const struct problem *p, struct ref_matrix reflectors) {
    return p->rowwise ? ref_op(TSR_CONJ_TRANS, reflectors) : reflectors;
}

struct ref_matrix as_forward(const struct problem *p, struct ref_matrix any) {
    return p->backward ? ref_reversed(any) : any;
}

/* ---- The numbers of one member ---- */

struct maker {
    const struct problem *problem;
    struct member member;
    uint64_t *state;
};

static void set_element(const struct ref_matrix *m, int64_t i, int64_t j, struct ref_value value) {
    char *element = (char *)m->data + (size_t)ref_position(&m->layout, i, j) * bytes_of(m->type);
    set_reals(m->type, element, (const double[]){value.re, value.im}, (int)parts_of(m->type));
}

/* From first to last, counting from 0. A pivot counts from 1. */
static int32_t draw_pivot(const struct maker *maker, int64_t first, int64_t last) {
    return (int32_t)(first + next_random(maker->state) % (last - first + 1) + 1);
}

static void fill_matrix(const struct maker *maker, int which, double scale) {
    const struct problem *p = maker->problem;
    size_t elements = (size_t)elements_allocated(matrix_of(p, code_of_array(p, which)));
    fill_randomly(p->type, maker->member.of[which], elements, scale, maker->state);
}

/* The diagonal's real parts lie between 1 and 2, and the rest of the matrix has a norm near 1/2. */
static void fill_well_conditioned(const struct maker *maker, int which) {
    const struct problem *p = maker->problem;
    const struct matrix *shape = matrix_of(p, code_of_array(p, which));
    double width = (double)MIN(MAX(shape->rows, shape->columns), 2 * reach(shape) + 1);
    double scale = 1 / (DOMINANCE * sqrt(width * (double)parts_of(p->type)));
    fill_matrix(maker, which, scale);
    const struct ref_matrix m = view_of(p, &maker->member, which);
    for (int64_t j = 0; j < MIN(shape->rows, shape->columns); j++) {
        const struct ref_value small = ref_stored(&m, ref_position(&m.layout, j, j));
        double imaginary = shape->structure == HERMITIAN ? 0 : small.im / scale;
        set_element(&m, j, j, (struct ref_value){2 * fabs(small.re) / scale, imaginary});
    }
}

/* LAPACK asks for a real diagonal in a Hermitian matrix. */
static void fill_plainly(const struct maker *maker) {
    fill_matrix(maker, MATRIX_A, 1);
    const struct ref_matrix a = view_of(maker->problem, &maker->member, MATRIX_A);
    for (int64_t j = 0; a.structure == REF_HERMITIAN && j < a.layout.rows; j++)
        set_element(&a, j, j, ref_element(&a, j, j));
}

/* A reflector is unitary if tau = (1 + w) / |v|^2 with |w| = 1. A real one has w = 1. */
static void fill_reflectors(const struct maker *maker) {
    const struct problem *p = maker->problem;
    const struct ref_matrix v = as_forward(p, as_columns(p, view_of(p, &maker->member, MATRIX_A)));
    const struct ref_matrix tau =
        as_forward(p, ref_vector(p->type, maker->member.of[TAU], p->tau_count, 1));
    const struct ref_value w =
        ref_is_complex(p->type) ? (struct ref_value){0.6, 0.8} : (struct ref_value){1, 0};
    fill_matrix(maker, MATRIX_A, 1 / sqrt((double)v.layout.rows));
    for (int64_t j = 0; j < p->tau_count; j++) {
        double squares = 1;
        for (int64_t i = j + 1; i < v.layout.rows; i++) {
            const struct ref_value element = ref_element(&v, i, j);
            squares += element.re * element.re + element.im * element.im;
        }
        set_element(&tau, j, 0, (struct ref_value){(1 + w.re) / squares, w.im / squares});
    }
}

static void draw_exchanges(const struct maker *maker) {
    const struct problem *p = maker->problem;
    const struct ref_layout layout = layout_of_matrix(&p->a);
    int32_t *pivots = (int32_t *)maker->member.of[PIVOTS];
    for (int64_t k = 0; k < p->pivot_count; k++)
        pivots[k] = draw_pivot(maker, k, ref_last_row(&layout, k));
}

/* About half of the rows are in blocks of order 2, as for a random matrix. Such a block has its
 * large elements off its diagonal. The steps start at the first row of L, or the last of U. */
static void draw_blocks_of_d(const struct maker *maker) {
    const struct problem *p = maker->problem;
    const struct ref_matrix a = view_of(p, &maker->member, MATRIX_A);
    int32_t *pivots = (int32_t *)maker->member.of[PIVOTS];
    const bool is_lower = p->uplo == 'L';
    int64_t order;
    for (int64_t done = 0; done < p->n; done += order) {
        order = done + 1 < p->n && next_random(maker->state) % 3 == 0 ? 2 : 1;
        const int64_t k = is_lower ? done : p->n - 1 - done;
        const int64_t other = is_lower ? k + order - 1 : k - order + 1;
        const int32_t pivot = draw_pivot(maker, is_lower ? other : 0, is_lower ? p->n - 1 : other);
        pivots[k] = pivots[other] = order == 2 ? -pivot : pivot;
        if (order == 1) continue;
        const struct ref_value small = ref_element(&a, other, k);
        set_element(&a, other, k, (struct ref_value){ref_element(&a, k, k).re, small.im});
        set_element(&a, k, k, (struct ref_value){small.re, 0});
        set_element(&a, other, other, (struct ref_value){-small.re / 2, 0});
    }
}

/* If op(A) is wide, its last column repeats its first. The least solution then has equal first and
 * last elements, which is cheap to check. */
static void repeat_first_column(const struct maker *maker) {
    const struct problem *p = maker->problem;
    const struct ref_matrix a = view_of(p, &maker->member, MATRIX_A);
    const struct ref_matrix turned = p->trans == 'N' ? a : ref_transposed(a);
    if (turned.layout.rows >= turned.layout.columns) return;
    for (int64_t i = 0; i < turned.layout.rows; i++)
        set_element(&turned, i, turned.layout.columns - 1, ref_element(&turned, i, 0));
}

static void copy_real_diagonal(const struct maker *maker) {
    const struct problem *p = maker->problem;
    const struct ref_matrix a = view_of(p, &maker->member, MATRIX_A);
    const struct ref_matrix d = ref_vector(real_type_of(p->type), maker->member.of[TAU], p->n, 1);
    for (int64_t j = 0; j < p->n; j++) set_element(&d, j, 0, ref_element(&a, j, j));
}

/* A full matrix that is to be factored is as random as its method allows, so that it pivots. */
static void fill_a(const struct maker *maker) {
    const struct problem *p = maker->problem;
    bool factors = formula_of(p) == FACTOR || formula_of(p) == FACTOR_AND_SOLVE;
    if (is_given_reflectors(p))
        fill_reflectors(maker);
    else if (factors && p->a.storage == FULL && factoring_of(p) != BY_CHOLESKY)
        fill_plainly(maker);
    else
        fill_well_conditioned(maker, MATRIX_A);
    if (formula_of(p) == LEAST_SQUARES) repeat_first_column(maker);
    if (takes(p->routine->operation, 'E')) copy_real_diagonal(maker);
}

/* Pivots that are to be written start as zeros, which no routine may leave, and which free all of
 * geqp3's columns. A peer's getri works in place, so a batch's C starts as A. */
static void fill_member(const struct maker *maker) {
    const struct problem *p = maker->problem;
    const struct member *member = &maker->member;
    if (formula_of(p) != MAKE_REFLECTOR) fill_a(maker);
    if (formula_of(p) == APPLY_BLOCK)
        fill_well_conditioned(maker, MATRIX_B);
    else if (member->of[MATRIX_B])
        fill_matrix(maker, MATRIX_B, 1);
    if (formula_of(p) == INVERT_INTO)
        memcpy(member->of[MATRIX_C], member->of[MATRIX_A],
               (size_t)elements_allocated(&p->a) * bytes_of(p->type));
    else if (member->of[MATRIX_C])
        fill_matrix(maker, MATRIX_C, 1);
    if (overwrites(p, 'T') && member->of[TAU])
        fill_randomly(p->type, member->of[TAU], (size_t)p->tau_count, 1, maker->state);
    if (!member->of[PIVOTS] || overwrites(p, 'P')) return;
    if (factoring_of(p) == BY_LDL)
        draw_blocks_of_d(maker);
    else
        draw_exchanges(maker);
}

/* ---- The arrays ---- */

/* A batch's members lie end to end, and each copy of a single call's starts on a cache line. */
static size_t stride_for(const struct problem *p, int which) {
    size_t bytes = (size_t)p->pivot_count * sizeof(int32_t);
    if (which == TAU) bytes = (size_t)p->tau_count * bytes_of(p->type);
    if (which < TAU)
        bytes =
            (size_t)elements_allocated(matrix_of(p, code_of_array(p, which))) * bytes_of(p->type);
    return is_batch_case(p) ? bytes : (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

static size_t members_for(const struct problem *p) {
    if (is_batch_case(p)) return (size_t)p->members;
    size_t bytes = 0;
    for (int which = 0; which < LAPACK_ARRAYS; which++) bytes += stride_for(p, which);
    return MAX(1, MIN(BYTES_OF_COPIES / bytes, MOST_COPIES));
}

size_t count_members(const struct operands *operands) {
    return operands->arrays[INFOS].bytes / sizeof(int32_t);
}

size_t count_distinct_members(const struct operands *operands) {
    return (size_t)MIN(operands->problem.members, DISTINCT_MEMBERS);
}

size_t member_stride(const struct operands *operands, int which) {
    return operands->arrays[which].bytes / count_members(operands);
}

static struct member member_at(const struct operands *operands, int first_array, size_t i) {
    struct member member;
    for (int which = 0; which < LAPACK_ARRAYS; which++) {
        char *start = operands->arrays[first_array + which].host;
        member.of[which] = start ? start + i * member_stride(operands, which) : NULL;
    }
    return member;
}

struct member current_member(const struct operands *operands, size_t i) {
    return member_at(operands, 0, i);
}

struct member given_member(const struct operands *operands, size_t i) {
    return member_at(operands, GIVEN, i % count_distinct_members(operands));
}

static void add_array(struct operands *operands, int which) {
    const struct problem *p = &operands->problem;
    size_t stride = stride_for(p, which);
    size_t members = count_members(operands);
    if (stride == 0) return;
    struct array *array = &operands->arrays[which];
    struct array *given = &operands->arrays[GIVEN + which];
    *given = new_input(members * stride, count_distinct_members(operands) * stride);
    memset(given->host, 0, given->host_bytes);
    *array = new_input(given->bytes, given->bytes);
    if (overwrites(p, code_of_array(p, which))) array->initial = given;
    if (p->routine->operation->batch == BATCH_LISTED && which < PIVOTS)
        operands->arrays[LISTS + which] = new_list(array, members);
}

void create_lapack_operands(struct operands *operands) {
    const struct problem *p = &operands->problem;
    operands->arrays[INFOS] = new_output(members_for(p) * sizeof(int32_t));
    for (int which = 0; which < LAPACK_ARRAYS; which++) add_array(operands, which);
    uint64_t state = 0;
    for (size_t i = 0; i < count_distinct_members(operands); i++)
        fill_member(&(struct maker){p, given_member(operands, i), &state});

    /* The worker restores the arrays that are written, and the others are set here for good. */
    for (int which = 0; which < LAPACK_ARRAYS; which++) {
        const struct array *array = &operands->arrays[which];
        if (array->host && !array->initial) copy_repeating(array, &operands->arrays[GIVEN + which]);
    }
}
