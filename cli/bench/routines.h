/* The table of routines that can be benchmarked. */
#ifndef CLI_ROUTINES_H
#define CLI_ROUTINES_H

#include "matrix.h"

enum { MAX_LETTERS = 4, MAX_SIZES = 4, MAX_TILES = 3, MAX_FIELDS = 6 };

/* What a routine makes of A, the input B and the addend D. Without a D, it overwrites B. */
enum formula {
    PRODUCT,       /* alpha op(A) B + beta D, or with A on the right; A has the structure */
    SOLVE,         /* inv(op(A)) B, likewise */
    UPDATE,        /* alpha op(A) op(B) + beta D; D has the structure, and B may be A again */
    UPDATE_TWICE,  /* the same, plus the product's transpose or adjoint */
    COPY,          /* B, written over D */
    SCALE,         /* alpha B */
    AXPY,          /* alpha B + beta D */
    SWAP,          /* of B's two columns */
    ROTATE,        /* B's two columns */
    MAKE_ROTATION, /* B holds the scalars of rotg, */
    MAKE_MODIFIED, /* or those of rotmg */
    DOT,           /* of A and B */
    NRM2,
    ASUM,
    IAMAX,
    GEAM,        /* alpha op(A) + beta op(B); see tile/geam.h */
    TILE_INSERT, /* this and the rest are calls on tiles */
    TILE_EXTRACT,
    TILE_COPY,
    TILE_QUANTIZE,
    TILE_DEQUANTIZE,
    TILE_PRODUCT
};

enum returns { RETURNS_STATUS, RETURNS_ELEMENT, RETURNS_REAL, RETURNS_DOUBLE, RETURNS_INDEX };

/* How a batch of gemms is given. The last two have MKL's names. */
enum batch_form {
    NOT_BATCHED,
    BATCH_LISTED,
    BATCH_STRIDED,
    BATCH_GROUPED,
    BATCH_CBLAS,
    BATCH_CBLAS_STRIDED
};

/* What a routine's time is compared with. */
enum rival {
    RIVAL_PEERS,
    RIVAL_COPY,
    RIVAL_STREAM,
    RIVAL_USUAL_MODE,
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
     *   l        the leading dimension of the array before it */
    const char *arguments;
    enum formula formula;
    enum structure structure;
    enum storage storage;
    bool conjugates; /* in dotc and gerc */
    enum returns returns;
    enum rival rival;
    enum batch_form batch; /* its arguments are then those of a member */
};

struct routine {
    const char *name;
    char type;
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
/* Whether its operands are held as tiles, and how many of those a case names. */
bool works_on_tiles(const struct operation *operation);
int count_tiles(const struct operation *operation);
bool takes(const struct operation *operation, char argument);

struct letter_kind {
    char code;
    const char *name, *choices;
};
const struct letter_kind *find_letter_kind(char code);

struct label {
    char text[160];
};
/* What follows the name in a case, such as "[LR][UL] m n". */
struct label describe_arguments(const struct operation *operation);

#endif
