/* The table of routines that can be benchmarked. Each computes
 *     output = alpha op(A) input + beta addend,   or the same with A on the right;
 * a triangular A comes with neither alpha nor an addend. */
#ifndef CLI_ROUTINES_H
#define CLI_ROUTINES_H

#include <stddef.h>

enum { MAX_LETTERS = 4, MAX_SIZES = 3 };

enum structure { SYMMETRIC, HERMITIAN, TRIANGULAR };
enum storage { FULL, BAND, DIAGONAL_MAJOR };

/* What a routine's time is compared with. Only standard routines have peers. */
enum rival { RIVAL_PEERS, RIVAL_COPY, RIVAL_STREAM };

struct operands;
/* The address of a routine. Only the caller that it is listed with knows its real type. */
typedef void (*entrance)(void);
/* Returns the routine's status, which is 0 if all is well or if it has none. */
typedef int caller(entrance routine, const struct operands *operands);

/* What the types of one routine have in common. */
struct operation {
    const char *letters; /* the initials of its letter_kinds, in argument order */
    const char *sizes;   /* the names of its sizes, likewise */
    enum structure structure;
    enum storage storage;
    enum rival rival;
    caller *call;
    caller *call_in_place; /* the native call: the rival of RIVAL_COPY, and ours on a GPU */
    caller *call_cublas;   /* for RIVAL_PEERS */
};

struct routine {
    const char *name;
    const struct operation *operation;
    entrance ours;
    entrance ours_in_place; /* for call_in_place */
};

extern const struct routine routines[];
extern const size_t routine_count;

/* Ignores letter case. Returns null for an unknown name. */
const struct routine *find_routine(const char *name);

struct letter_kind {
    const char *name, *choices;
};
const struct letter_kind *find_letter_kind(char initial);

struct label {
    char text[80];
};
/* What follows the name in a case, such as "[LR][UL] m n". */
struct label describe_arguments(const struct operation *operation);

#endif
