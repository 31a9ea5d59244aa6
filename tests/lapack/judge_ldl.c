/* LAPACK's conventions for L D L^T: the form of its pivots, and Bunch and Kaufman's choice. */
#include "judge.h"

#include <inttypes.h>

/* The row whose turn it is when so many are done. The same function gives the turn of a row. */
static int64_t row_after(const struct lapack_case *c, int64_t done) {
    return c->uplo == TSR_LOWER ? done : c->n - 1 - done;
}

static int64_t order_of_block(const struct lapack_trial *t, int64_t done) {
    return pivots_in(t, ON_RETURN)[row_after(&t->c, done)] < 0 ? 2 : 1;
}

void judge_range_of_ldl_pivots(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    const int32_t *pivots = pivots_in(t, ON_RETURN);
    for (int64_t done = 0; done < c->n; done += order_of_block(t, done)) {
        const int64_t k = row_after(c, done), last = done + order_of_block(t, done) - 1;
        const int64_t other = row_after(c, llabs(pivots[k]) - 1);
        if (other < last || other >= c->n || pivots[row_after(c, last)] != pivots[k]) {
            complain(t, "pivot %" PRId64 " is %d, which is out of range or unpaired", k + 1,
                     pivots[k]);
            return;
        }
    }
}

/* What the choice needs to know of a column of the matrix that remains. */
struct column_summary {
    long double diagonal, largest, runner_up; /* the last two are off the diagonal */
    int64_t row;                              /* of the first of the largest */
};

/* At the first step that matrix is A. Later it is the product of the factors that follow. */
static struct column_summary summarise(const struct lapack_trial *t, int64_t done, int64_t j) {
    const struct lapack_case *c = &t->c;
    const struct ref_matrix a = matrix_in(t, SLOT_A, done == 0 ? ON_ENTRY : ON_RETURN);
    for (int64_t i = 0; i < c->n; i++)
        t->left.x[i] =
            ref_exactly(done == 0 ? ref_element(&a, i, j) : (struct ref_value){i == j, 0});
    if (done > 0) ref_apply_ldl(c->uplo, &a, pivots_in(t, ON_RETURN), done, t->left);

    struct column_summary column = {.diagonal = magnitude_of(t->left.x[j])};
    for (int64_t i = 0; i < c->n; i++) {
        if (i == j || row_after(c, i) < done) continue;
        const long double magnitude = magnitude_of(t->left.x[i]);
        column.runner_up = fmaxl(column.runner_up, fminl(magnitude, column.largest));
        if (magnitude > column.largest) column.row = i;
        column.largest = fmaxl(column.largest, magnitude);
    }
    return column;
}

static bool is_too_close(const struct lapack_trial *t, long double a, long double b) {
    return fabsl(a - b) < 8 * sqrt(ref_epsilon(reference_type(t->c.type))) * fmaxl(a, b);
}

enum { UNDECIDED = 0 };

/* The pivot as LAPACK stores it, or UNDECIDED if rounding may tip one of the comparisons. */
static int64_t wanted_pivot(const struct lapack_trial *t, int64_t done) {
    const long double alpha = (1 + sqrtl(17)) / 8;
    const int64_t k = row_after(&t->c, done);
    const struct column_summary own = summarise(t, done, k);
    if (is_too_close(t, own.diagonal, alpha * own.largest)) return UNDECIDED;
    if (own.diagonal >= alpha * own.largest) return k + 1;

    const bool is_exact_tie = done == 0 && own.runner_up == own.largest;
    if (!is_exact_tie && is_too_close(t, own.runner_up, own.largest)) return UNDECIDED;
    const struct column_summary other = summarise(t, done, own.row);
    const long double enough = alpha * own.largest * own.largest / other.largest;
    if (is_too_close(t, own.diagonal, enough)) return UNDECIDED;
    if (own.diagonal >= enough) return k + 1;
    if (is_too_close(t, other.diagonal, alpha * other.largest)) return UNDECIDED;
    return other.diagonal >= alpha * other.largest ? own.row + 1 : -(own.row + 1);
}

/* A later step costs as much to judge as the whole product, so a few are drawn. Where the matrix
 * that remains may be mere rounding errors, the factors cannot tell what the routine saw. */
static bool is_judged(const struct lapack_case *c, int64_t done) {
    enum { ABOUT = 4 };
    const bool is_sound = c->data == KIND_RANDOM || c->data == KIND_HUGE || c->data == KIND_TINY;
    return done == 0 || (is_sound && hash_pair(c->seed, done) % c->n < ABOUT);
}

void judge_ldl_conventions(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    const struct ref_matrix factors = matrix_in(t, SLOT_A, ON_RETURN);
    const int32_t *pivots = pivots_in(t, ON_RETURN);
    int64_t first_zero = 0;
    for (int64_t done = 0; done < c->n; done += order_of_block(t, done)) {
        const int64_t k = row_after(c, done);
        if (first_zero == 0 && pivots[k] > 0 && ref_is_zero(ref_element(&factors, k, k)))
            first_zero = k + 1;
        const int64_t wanted = is_judged(c, done) ? wanted_pivot(t, done) : UNDECIDED;
        if (wanted != UNDECIDED && pivots[k] != wanted)
            complain(t, "pivot %" PRId64 " is %d, and Bunch and Kaufman's is %" PRId64, k + 1,
                     pivots[k], wanted);
    }
    if (t->info != first_zero)
        complain(t, "the info is %" PRId64 ", and the first zero in D is %" PRId64, t->info,
                 first_zero);
    if (c->data == KIND_SINGULAR && c->n > 0 && t->info == 0)
        complain(t, "a row and column of zeros give no info");
}
