/* One call through one of the three entrances, and how its refusal is reported. */
#pragma once

#include "runtime/handle.h"

#include <stddef.h>

/* A CBLAS call's first argument, its order of storage, counts as a part of the entrance. */
typedef enum { NATIVE, FORTRAN, CBLAS_BY_COLUMNS, CBLAS_BY_ROWS, CBLAS_BAD_ORDER } entrance;

/* The part of a batch that is being checked. */
enum { NO_GROUP = -1, NO_MEMBER = -1 };
typedef struct {
    int64_t group, member;
    char text[96]; /* room for tsri_name_with_part */
} batch_part;

typedef struct {
    entrance entrance;
    bool is_logged;   /* already, by a routine that passes the call on to another */
    const char *name; /* the symbol that was called */
    tsr_handle handle;
    batch_part *part; /* null unless a batch's members or groups are being checked */
    int *refused;     /* null unless the position of a wrong argument is wanted, for an info */
} call;

/* Such as "cblas_dgemm_batch: group 2, member 17", which tsri_refuse takes for a routine. */
__attribute__((cold)) const char *tsri_name_with_part(const char *routine, batch_part *part);

/* Reports a wrong argument. A native call keeps the message, for tsr_last_error. The others tell
 * their error handler its `position`, which counts the arguments of the Fortran routine from 1. */
__attribute__((cold, format(printf, 4, 5))) void tsri_refuse(entrance through, const char *routine,
                                                             int position, const char *format, ...);

/* toupper would follow the host's locale. */
static inline char capital(char c) { return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c); }

/* Exports cblas_NAME64_, as Julia spells it, for cblas_NAME_64, which the same file must define.
 * The second step lets NAME be a macro. */
#define SPELLED_AS_IN_JULIA(name) ALIAS_OF_TWIN(name)
#define ALIAS_OF_TWIN(name)                                                                        \
    EXPORTED __typeof__(cblas_##name##_64) cblas_##name##64_                                       \
        __attribute__((alias("cblas_" #name "_64")))

/* Calls xerbla_, or if `wide` xerbla_64_. The routine's name is `length` characters, of any case.
 */
void tsri_call_xerbla(const char *routine, size_t length, int position, bool wide);

/* The standard error handlers, and the flag that tells cblas_xerbla of a row-major call. */
EXPORTED void xerbla_(const char *routine, const int *position, size_t routine_length);
EXPORTED void cblas_xerbla(int position, const char *routine, const char *format, ...);
EXPORTED void xerbla_64_(const char *routine, const int64_t *position, size_t routine_length);
EXPORTED void cblas_xerbla_64(int64_t position, const char *routine, const char *format, ...);
EXPORTED extern int RowMajorStrg;
