/* The table of routines that can be benchmarked.
 *
 * A routine whose formula is here needs only an operation and its names, in routines.c. Parsing,
 * --help, fields, the call, the race and the reports all follow from those. One that computes
 * something new also needs a formula, and a row for it in each of two tables:
 *
 *                                  the BLAS                     LAPACK
 *   its operands and its flops     problem.c                    lapack.c
 *   its check, by reference/       ../worker/check_matrices.c   ../worker/check_lapack.c
 *
 * A new kind of argument is a code in ../worker/calls.c or ../worker/lapack_calls.c. A sweep draws
 * from every Fortran routine that has peers, so sweep.c must leave a new one out to keep seeds
 * stable. */
#pragma once

#include "bench/label.h"
#include "matrix.h"

enum { MAX_LETTERS = 4, MAX_SIZES = 4, MAX_TILES = 3, MAX_FIELDS = 6 };

/* What a routine makes of A, the input B and the addend D. Without a D, it overwrites B. */
enum formula {
    PRODUCT,       /* alpha op(A) B + beta D, or with A on the right; A has the structure */
    SOLVE,         /* inv(op(A)) B, likewise */
    UPDATE,        /* alpha op(A) op(B) + beta D; D has the structure, and B may be A again */
    UPDATE_TWICE,  /* the same, plus the product's transpose or adjoint */
    GEAM,          /* alpha op(A) + beta op(B), written to an array of its own */
    COPY,          /* B, written over D */
    SCALE,         /* alpha B */
    AXPY,          /* alpha B + beta D */
    SWAP,          /* of B's two columns */
    ROTATE,        /* B's two columns */
    MAKE_ROTATION, /* B holds the scalars of rotg, */
    MAKE_MODIFIED, /* or those of rotmg */
    DOT,           /* of A and B */
    NRM2,          /* of B, as are the next two */
    ASUM,
    IAMAX,
    TILE_INSERT,
    TILE_EXTRACT,
    TILE_COPY,
    TILE_QUANTIZE,
    TILE_DEQUANTIZE,
    TILE_PRODUCT,

    /* LAPACK's come last. Each overwrites the operand that it names first. */
    FACTOR,             /* A */
    SOLVE_BY_FACTORS,   /* B, where A holds the factors */
    FACTOR_AND_SOLVE,   /* A and B */
    INVERT,             /* A, which holds the factors */
    INVERT_INTO,        /* C, likewise */
    MULTIPLY_TRIANGLES, /* A, as lauum does */
    EXCHANGE_ROWS,      /* A */
    LEAST_SQUARES,      /* B, and A with its factors */
    FORM_Q,             /* A, which holds the reflectors */
    APPLY_Q,            /* C, likewise */
    MAKE_REFLECTOR,     /* B, a vector */
    MAKE_BLOCK,         /* B, the triangle T for the reflectors in A */
    APPLY_BLOCK         /* C, with such an A and B */
};

/* The factors that a routine of LAPACK's makes or is given. A triangle is its own. */
enum factoring { NOT_FACTORED, BY_LU, BY_CHOLESKY, BY_LDL, BY_QR, BY_LQ, BY_PIVOTED_QR };

/* The value of a function. Any other routine returns a status at most. */
enum returns { RETURNS_STATUS, RETURNS_ELEMENT, RETURNS_REAL, RETURNS_DOUBLE, RETURNS_INDEX };

/* How a batch is given. The last two have MKL's names. */
enum batch_form {
    NOT_BATCHED,
    BATCH_LISTED,
    BATCH_STRIDED,
    BATCH_GROUPED,
    BATCH_CBLAS,
    BATCH_CBLAS_STRIDED
};

/* What a routine's time is compared with. A rival other than the peers is its baseline. */
enum rival {
    RIVAL_PEERS,
    RIVAL_COPY,         /* a copy, and then our call in place */
    RIVAL_STREAM,       /* a loop that only reads the operands and writes the output */
    RIVAL_USUAL_MODE,   /* our call without batch invariance */
    RIVAL_MEMCPY,       /* a move's, unless its types differ */
    RIVAL_ML_DTYPES,    /* in Python */
    RIVAL_STAND_IN,     /* in Python, for a type that ml_dtypes lacks */
    RIVAL_F32_PEERS,    /* their sgemm or sgemv */
    RIVAL_SGEMM,        /* our own */
    RIVAL_NARROW_PEERS, /* their gemm of the same types */
    RIVAL_NONE,
    RIVAL_COUNT
};

bool is_peers(enum rival rival);
bool is_python(enum rival rival);

/* The address of a routine, whatever its real type. */
typedef void (*entrance)(void);

/* What the types of one routine have in common. */
struct operation {
    const char *letters; /* the codes of its letter_kinds, in argument order */
    const char *sizes;   /* the names of its sizes, as a case gives them */
    /* The arguments after the letters. Blanks only group them.
     *   m n k    sizes                   A B D   the operands
     *   a b      alpha and beta          C       the output
     *   c s H    a rotation              Y       the output's second column
     *   i        an increment            0 to 4  that element of the output
     *   l        the leading dimension of the array before it
     * LAPACK's have m, n, k, A, B, C, i and l, and these:
     *   r        B's columns             1       that number
     *   P T I    pivots, tau and info    h       the head of B, whose pointer then skips it
     *   L D U    A's three diagonals     E       A's main one, as reals
     *   W        work and lwork          w R     larfb's work and ldwork, and geqp3's rwork */
    const char *arguments;
    enum formula formula;
    enum structure structure;
    enum storage storage;
    enum factoring factoring;
    bool conjugates;     /* in dotc and gerc */
    bool repeats_output; /* the native trmm has an output of its own, and is given B again */
    enum returns returns;
    enum rival rival;
    enum batch_form batch; /* its arguments are then those of a member */
    int tiles;             /* how many a case names; such a routine has no other arguments */
};

/* The letter of each ref_type. */
#define TYPE_LETTERS "sdcz"
enum { TYPE_COUNT = sizeof TYPE_LETTERS - 1 };

struct routine {
    const char *name;
    enum ref_type type;
    const struct operation *operation;
    entrance fortran, native; /* null unless the command calls it */
};

extern const struct routine routines[];
extern const size_t routine_count;

/* Ignores letter case. Returns null for an unknown name. */
const struct routine *find_routine(const char *name);
/* The routine that this one is a form of, such as ssymv for ssymv_into. */
const struct routine *standard_form(const struct routine *routine);
bool runs_on_gpu(const struct routine *routine);

bool is_lapack(const struct operation *operation);
/* Whether this code is among its arguments. */
bool takes(const struct operation *operation, char argument);
/* Whether the output starts as a copy of one of the operands. */
bool works_in_place(const struct operation *operation);
/* The tile calls and geam, which --help lists apart and the table gives a rate. */
bool has_rate(const struct operation *operation);

struct letter_kind {
    char code;
    const char *name, *choices;
};
const struct letter_kind *find_letter_kind(char code);

/* What follows the name in a case, such as "[LR][UL] m n". */
struct label describe_arguments(const struct operation *operation);
