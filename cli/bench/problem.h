/* One case, and the shapes and costs that follow from it. */
#ifndef CLI_PROBLEM_H
#define CLI_PROBLEM_H

#include "routines.h"
#include "tile/formats.h"

#define TYPE_LETTERS "sdcz"
enum { TYPE_COUNT = sizeof TYPE_LETTERS - 1 };

struct tile_operand {
    const struct format *format; /* null if there is no such operand */
    tsr_layout layout, scale_layout;
};

struct problem {
    /* As the case gives them. */
    const struct routine *routine;
    char letters[MAX_LETTERS + 1];
    struct tile_operand tiles[MAX_TILES]; /* the output first */
    int sizes[MAX_SIZES];
    int placement[MAX_FIELDS]; /* see placement.h; 0 for a field that is not given */

    /* Filled in by derive_shape. */
    enum rival rival;
    char side, uplo, trans, diag;
    int m, n, k;
    int members;                    /* of a batch, or 1; the operands here are one member's */
    struct matrix a, input, output; /* an addend is shaped like the output */
    bool has_input, has_addend;     /* without an input of its own, syrk takes A for it */
    double alpha, beta;
    int parts; /* real numbers in an element: 1 or 2 */
    bool is_double;
    int type; /* its place in TYPE_LETTERS */

    /* Filled in by derive_tile_shape, with rival, m, n and k, which is 0 in a move. */
    int row, col;
    struct {
        double allocated, read, written;
    } tile_bytes;
    bool is_rivals; /* see rival_problem */
};

void derive_shape(struct problem *problem);
bool is_tile_case(const struct problem *problem);
bool is_batch_case(const struct problem *problem);

/* The case as a list would spell it. */
struct label name_case(const struct problem *problem);

/* For the code of an array in the operation's arguments. */
const struct matrix *matrix_of(const struct problem *problem, char array);
bool works_in_place(const struct problem *problem);
size_t element_bytes(const struct problem *problem);
/* The columns of a product's first factor. */
int64_t inner_size(const struct problem *problem);

/* These are doubles so that no case, however absurd, overflows them. */
double bytes_allocated(const struct problem *problem);
double bytes_read(const struct problem *problem);
double bytes_written(const struct problem *problem);
double flops(const struct problem *problem);

#endif
