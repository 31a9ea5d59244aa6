/* The mathematics of a case, in the one form that all routines share.
 *
 * Result (p, q) comes from the dot product of A's line p with X's line q. A line is a row of the
 * left factor or a column of the right one. p counts the result's rows, or its columns if A
 * multiplies from the right. */
#pragma once

#include "case.h"

/* Column j holds rows j - above to j + below. */
struct shape {
    int64_t rows, columns, above, below;
};

/* Of an operand as it is passed, with its diagonal. A vector is one column. */
struct shape shape_of(const struct test_case *c, enum role role);
/* The operand that uplo and the routine's storage describe. */
static inline enum role matrix_role(const struct test_case *c) {
    return is_update(c) ? ROLE_Y : ROLE_A;
}

bool is_hermitian(const struct test_case *c);
bool is_transposed(const struct test_case *c);
bool multiplies_from_right(const struct test_case *c);
/* Whether the diagonal of this operand is taken to be 1, or to be real. */
bool has_unit_diagonal(const struct test_case *c, enum role role);
bool has_real_diagonal(const struct test_case *c, enum role role);
/* Whether the lines of A or X are its stored columns, rather than its rows. */
bool lines_are_columns(const struct test_case *c, enum role role);

/* The number of A's lines, the number of X's, and their length. */
int64_t order_of(const struct test_case *c);
int64_t width_of(const struct test_case *c);
int64_t depth_of(const struct test_case *c);
/* The most that a line of A can hold beside one element; if A is symmetric, on one side of it. */
int64_t reach_of(const struct test_case *c);
/* Roughly the number of multiply-adds. */
int64_t work_of(const struct test_case *c);
/* Roughly the size of the operands. */
int64_t bytes_of(const struct test_case *c);

/* The positions from first to last of A's line p are those that are not structural zeros. */
struct span {
    int64_t first, last;
};
struct span span_of_line(const struct test_case *c, int64_t p);
