/* The small Fortran routines that LAPACK and others expect of a BLAS. They are weak, because LAPACK
 * may bring its own to a static link. */
#include "api/call.h"

#define REPLACEABLE EXPORTED __attribute__((weak))

static int capital(char letter) {
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
}

/* Whether two characters are the same but for case. */
REPLACEABLE int32_t lsame_(const char *a, const char *b) { return capital(*a) == capital(*b); }
REPLACEABLE int64_t lsame_64_(const char *a, const char *b) { return capital(*a) == capital(*b); }

/* xerbla_ for a caller that cannot make a Fortran string. The name is cut or padded to 32. */
typedef struct {
    char letters[32];
} padded_name;

static padded_name pad(const char *routine, int64_t length) {
    padded_name name;
    for (int i = 0; i < (int)sizeof name; i++)
        name.letters[i] = (char)(i < length ? routine[i] : ' ');
    return name;
}

REPLACEABLE void xerbla_array_(const char *routine, const int32_t *length,
                               const int32_t *position) {
    padded_name name = pad(routine, *length);
    xerbla_(name.letters, position, sizeof name);
}

REPLACEABLE void xerbla_array_64_(const char *routine, const int64_t *length,
                                  const int64_t *position) {
    padded_name name = pad(routine, *length);
    xerbla_64_(name.letters, position, sizeof name);
}
