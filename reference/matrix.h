/* An operand where it lies, and the matrix that it stands for. A vector is one column. */
#pragma once

#include "layout.h"
#include "sum.h"

/* What the elements that are not stored are. */
enum ref_structure {
    REF_GENERAL,   /* zeros, so this also serves triangles and bands */
    REF_SYMMETRIC, /* the mirror images of stored ones, and zeros outside the band */
    REF_HERMITIAN  /* their conjugates, and the diagonal's imaginary parts are zeros */
};

struct ref_matrix {
    const void *data; /* the pointer that a routine gets */
    enum ref_type type;
    struct ref_layout layout;
    enum ref_structure structure;
    bool unit_diagonal;
    bool conjugated;
    int64_t period; /* if not 0, only so many elements are there, and the array repeats them */
};

struct ref_matrix ref_general(enum ref_type type, const void *data, int64_t rows, int64_t columns,
                              int64_t ld);
struct ref_matrix ref_vector(enum ref_type type, const void *data, int64_t n, int64_t increment);

struct ref_matrix ref_transposed(struct ref_matrix m);
struct ref_matrix ref_conjugated(struct ref_matrix m);
/* With the last row and the last column first. It must not be packed. */
struct ref_matrix ref_reversed(struct ref_matrix m);
/* The matrix, its transpose or its adjoint. */
struct ref_matrix ref_op(tsr_op op, struct ref_matrix m);

/* What the array holds at a position of the layout, neither conjugated nor taken for real. */
static inline struct ref_value ref_stored(const struct ref_matrix *m, int64_t position) {
    if (m->period && position >= m->period) position %= m->period;
    return ref_load(m->type, m->data, position);
}

/* Element (i, j), stored or implied. */
struct ref_value ref_element(const struct ref_matrix *m, int64_t i, int64_t j);
