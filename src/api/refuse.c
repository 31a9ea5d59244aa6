/* A refusal's way to the program: tsr_last_error for a native call, or else the error handler. */
#include "api/call.h"
#include "runtime/status.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* More than any routine's name takes. */
enum { NAME_BYTES = 32 };

/* "dsymv" becomes "DSYMV ", in capitals and padded to six characters, as in the reference. */
void tsri_call_xerbla(const char *routine, size_t length, int position, bool wide) {
    enum { SHORTEST = 6 };
    char name[NAME_BYTES] = "      ";
    if (length >= sizeof name) length = sizeof name - 1;
    for (size_t i = 0; i < length; i++) name[i] = capital(routine[i]);
    if (length < SHORTEST) length = SHORTEST;
    if (wide)
        xerbla_64_(name, &(int64_t){position}, length);
    else
        xerbla_(name, &position, length);
}

/* The symbol is such as "dsymv_" or "dsymv_64_". A batch's part, which may follow, is left out. */
static void call_xerbla(const char *symbol, int position) {
    const char *suffix = strstr(symbol, "_64_");
    size_t length = suffix ? (size_t)(suffix - symbol) : strcspn(symbol, ":") - strlen("_");
    tsri_call_xerbla(symbol, length, position, suffix != NULL);
}

/* The handler gets the name without any _64, and a batch's part as its message. A plain symbol is
 * passed as it is, so it stays valid for a handler that keeps the pointer. */
static void call_cblas_xerbla(const char *symbol, int position) {
    const char *suffix = strstr(symbol, "_64");
    const char *colon = strchr(symbol, ':');
    const char *format = colon ? "%s" : "";
    const char *part = colon ? colon + strlen(": ") : "";
    char name[NAME_BYTES] = "";
    memcpy(name, symbol, suffix ? (size_t)(suffix - symbol) : strcspn(symbol, ":"));
    if (suffix)
        cblas_xerbla_64(position, name, format, part);
    else
        cblas_xerbla(position, colon ? name : symbol, format, part);
}

const char *tsri_name_with_part(const char *routine, batch_part *part) {
    char group[32] = "";
    char member[32] = "";
    bool has_group = part->group != NO_GROUP;
    if (has_group) (void)snprintf(group, sizeof group, ": group %" PRId64, part->group);
    if (part->member != NO_MEMBER)
        (void)snprintf(member, sizeof member, "%c member %" PRId64, has_group ? ',' : ':',
                       part->member);
    (void)snprintf(part->text, sizeof part->text, "%s%s%s", routine, group, member);
    return part->text;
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
        call_cblas_xerbla(routine, position + 1); /* the order comes first */
        RowMajorStrg = 0;
    }
}
