#include "matrix.h"

struct ref_matrix ref_general(enum ref_type type, const void *data, int64_t rows, int64_t columns,
                              int64_t ld) {
    return (struct ref_matrix){
        .data = data, .type = type, .layout = ref_full_layout(rows, columns, ld)};
}

struct ref_matrix ref_vector(enum ref_type type, const void *data, int64_t n, int64_t increment) {
    return (struct ref_matrix){
        .data = data, .type = type, .layout = ref_vector_layout(n, increment)};
}

struct ref_matrix ref_transposed(struct ref_matrix m) {
    m.layout = ref_transposed_layout(m.layout);
    return m;
}

struct ref_matrix ref_conjugated(struct ref_matrix m) {
    m.conjugated = !m.conjugated;
    return m;
}

struct ref_matrix ref_reversed(struct ref_matrix m) {
    const struct ref_layout old = m.layout;
    m.layout.origin = ref_position(&old, old.rows - 1, old.columns - 1);
    m.layout.row_step = -old.row_step;
    m.layout.column_step = -old.column_step;
    m.layout.above = old.below + old.columns - old.rows;
    m.layout.below = old.above + old.rows - old.columns;
    return m;
}

struct ref_matrix ref_op(tsr_op op, struct ref_matrix m) {
    if (op == TSR_NO_TRANS) return m;
    return ref_transposed(op == TSR_CONJ_TRANS ? ref_conjugated(m) : m);
}

struct ref_value ref_element(const struct ref_matrix *m, int64_t i, int64_t j) {
    if (i == j && m->unit_diagonal) return (struct ref_value){1, 0};
    struct ref_value v = {0, 0};
    if (ref_is_stored(&m->layout, i, j)) {
        v = ref_stored(m, ref_position(&m->layout, i, j));
    } else if (m->structure != REF_GENERAL && ref_is_stored(&m->layout, j, i)) {
        v = ref_stored(m, ref_position(&m->layout, j, i));
        if (m->structure == REF_HERMITIAN) v.im = -v.im;
    }
    if (m->conjugated && ref_is_complex(m->type)) v.im = -v.im;
    if (i == j && m->structure == REF_HERMITIAN) v.im = 0;
    return v;
}
