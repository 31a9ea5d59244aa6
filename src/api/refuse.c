#include "api/call.h"

#include "runtime/status.h"

#include <stdarg.h>
#include <stdio.h>

/* "dsymv_" becomes "DSYMV ": capitals, padded to six characters. */
static void call_xerbla(const char *symbol, int position) {
    char name[16] = "      ";
    size_t length = 0;
    for (; symbol[length] != '_'; length++) {
        char letter = symbol[length];
        name[length] = (char)(letter >= 'a' ? letter - 'a' + 'A' : letter);
    }
    xerbla_(name, &position, length < 6 ? 6 : length);
}

void tsri_refuse(entrance through, const char *routine, int position, const char *format, ...) {
    if (through == FORTRAN) {
        call_xerbla(routine, position);
    } else if (through == NATIVE) {
        char cause[200];
        va_list values;
        va_start(values, format);
        (void)vsnprintf(cause, sizeof cause, format, values);
        va_end(values);
        tsri_fail(TSR_INVALID_ARGUMENT, routine, "%s", cause);
    } else {
        RowMajorStrg = through == CBLAS_BY_ROWS;
        cblas_xerbla(position + 1, routine, ""); /* the order comes first */
        RowMajorStrg = 0;
    }
}
