/* The default error handlers, and the small Fortran routines that LAPACK and others expect of a
 * BLAS. They are weak, so that a program's own, or LAPACK's, win in a static link too.
 *
 * A handler prints one line and returns. When Tessera is preloaded they also serve the libraries
 * behind it, so they know routines that Tessera does not have. */
#include "api/call.h"
#include "runtime/status.h"

#include <stdarg.h>
#include <string.h>

#define REPLACEABLE EXPORTED __attribute__((weak))

REPLACEABLE int RowMajorStrg;
/* Only for programs that refer to it: no CBLAS call here goes through a Fortran one. */
REPLACEABLE int CBLAS_CallFromC;

/* The characters of a Fortran name that count, as in the reference's xerbla_array. */
enum { NAME_LENGTH = 32 };

static void report(const char *routine, size_t length, int position, const char *part) {
    tsri_print_line("%.*s: argument %d has an illegal value%s%s", (int)length, routine, position,
                    *part ? " in " : "", part);
}

/* A batch's message names its group or member. Other messages only repeat the position. */
static bool names_part(const char *routine, const char *format) {
    return strstr(routine, "_batch") && format && strcmp(format, "%s") == 0;
}

static void print_error(const char *routine, const int *position, size_t routine_length) {
    size_t length = strnlen(routine, routine_length < NAME_LENGTH ? routine_length : NAME_LENGTH);
    while (length > 0 && routine[length - 1] == ' ') length--;
    report(routine, length, *position, "");
}

/* The handlers for 64-bit integers, which are called twins here, pass their errors on to the plain
 * ones. So a program that replaces one handler hears of them all. */
static void pass_error_on(const char *routine, const int64_t *position, size_t routine_length) {
    xerbla_(routine, &(int){(int)*position}, routine_length);
}

/* As aliases, these can be told from the handlers that replace them. */
REPLACEABLE __typeof__(print_error) xerbla_ __attribute__((alias("print_error")));
REPLACEABLE __typeof__(pass_error_on) xerbla_64_ __attribute__((alias("pass_error_on")));

/* The arguments that trade places when a row-major call becomes a column-major one. As in the
 * reference, the handler is told their places in the second, and reports those in the first. */
static const struct {
    char operation[7];
    int one, other;
} traded[] = {
    {"gemv", 3, 4},    {"gbmv", 3, 4},  {"gbmv", 5, 6},   {"ger", 2, 3},     {"ger", 6, 8},
    {"geru", 2, 3},    {"geru", 6, 8},  {"gerc", 2, 3},   {"gerc", 6, 8},    {"her2", 6, 8},
    {"hpr2", 6, 8},    {"gemm", 4, 5},  {"gemm", 9, 11},  {"symm", 4, 5},    {"hemm", 4, 5},
    {"trmm", 6, 7},    {"trsm", 6, 7},  {"gemmt", 9, 11}, {"gemmtr", 9, 11}, {"gemm3m", 4, 5},
    {"gemm3m", 9, 11}, {"bgemm", 4, 5}, {"bgemm", 9, 11},
};

static int position_in_row_major_call(const char *routine, int position) {
    size_t prefix = strlen("cblas_s");
    if (strlen(routine) < prefix) return position;
    for (size_t i = 0; i < sizeof traded / sizeof *traded; i++) {
        if (strcmp(routine + prefix, traded[i].operation) != 0) continue;
        if (position == traded[i].one) return traded[i].other;
        if (position == traded[i].other) return traded[i].one;
    }
    return position;
}

/* By this very format, cblas_xerbla knows an error that its twin has passed on. */
static const char format_of_twin[] = "%s";

/* The xerbla_ of our liblapack.so.3, where that is loaded. It only leads back to print_error. */
REPLACEABLE extern __typeof__(print_error) tessera_lapack_xerbla;

/* In the reference and OpenBLAS, a CBLAS error reaches xerbla_, as an error of the equivalent
 * Fortran call. So a program that has replaced only that handler expects to hear of it. */
static bool pass_to_xerbla(const char *routine, int position, bool wide) {
    bool is_ours = xerbla_ == print_error || xerbla_ == tessera_lapack_xerbla;
    bool replaced = !is_ours || (wide && xerbla_64_ != pass_error_on);
    if (!replaced || strncmp(routine, "cblas_", strlen("cblas_")) != 0) return false;
    const char *name = routine + strlen("cblas_");
    bool fortran_takes_order = strstr(name, "matcopy") != NULL;
    tsri_call_xerbla(name, strlen(name), fortran_takes_order ? position : position - 1, wide);
    return true;
}

REPLACEABLE void cblas_xerbla(int position, const char *routine, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *part = names_part(routine, format) ? va_arg(values, const char *) : "";
    va_end(values);
    if (pass_to_xerbla(routine, position, format == format_of_twin)) return;
    if (RowMajorStrg) position = position_in_row_major_call(routine, position);
    report(routine, strlen(routine), position, part);
}

REPLACEABLE void cblas_xerbla_64(int64_t position, const char *routine, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *part = names_part(routine, format) ? va_arg(values, const char *) : "";
    va_end(values);
    cblas_xerbla((int)position, routine, format_of_twin, part);
}
__attribute__((weak)) SPELLED_AS_IN_JULIA(xerbla);

/* xerbla_ for a caller that cannot make a Fortran string. The name is cut or padded. */
static const char *pad(char *name, const char *routine, int64_t length) {
    for (int i = 0; i < NAME_LENGTH; i++) name[i] = (char)(i < length ? routine[i] : ' ');
    return name;
}

REPLACEABLE void xerbla_array_(const char *routine, const int32_t *length,
                               const int32_t *position) {
    xerbla_(pad((char[NAME_LENGTH]){0}, routine, *length), position, NAME_LENGTH);
}

REPLACEABLE void xerbla_array_64_(const char *routine, const int64_t *length,
                                  const int64_t *position) {
    xerbla_64_(pad((char[NAME_LENGTH]){0}, routine, *length), position, NAME_LENGTH);
}

/* Whether two characters are the same but for case. */
REPLACEABLE int32_t lsame_(const char *a, const char *b) { return capital(*a) == capital(*b); }
REPLACEABLE int64_t lsame_64_(const char *a, const char *b) { return capital(*a) == capital(*b); }
