/* Reading the settings. A variable that makes no sense gets one line of warning and is ignored. */
#include "runtime/settings.h"

#include "runtime/status.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

settings tsri_settings;

/* ---- Variables ---- */

/* A variable's value without the blanks around it. It is empty when the variable is not set. */
typedef struct {
    const char *name;
    const char *text; /* in the environment, so no 0 need follow its `length` characters */
    int length;
} variable;

/* The value ends before the first of the `terminators`. */
static variable read_variable(const char *name, const char *terminators) {
    const char *text = getenv(name);
    if (!text) text = "";
    while (isspace((unsigned char)*text)) text++;
    size_t length = strcspn(text, terminators);
    while (length > 0 && isspace((unsigned char)text[length - 1])) length--;
    return (variable){.name = name, .text = text, .length = (int)length};
}

/* Case does not matter. */
static bool equals(variable v, const char *word) {
    return (int)strlen(word) == v.length && strncasecmp(v.text, word, v.length) == 0;
}

static void ignore(variable v, const char *reason) {
    enum {
        MOST_SHOWN = 64
    }; /* characters of the value, so that the line has room for the reason */
    int shown = v.length < MOST_SHOWN ? v.length : MOST_SHOWN;
    tsri_print_line("ignoring %s=%.*s: %s", v.name, shown, v.text, reason);
}

static bool read_switch(const char *name) {
    variable v = read_variable(name, "");
    if (v.length > 0 && !equals(v, "0") && !equals(v, "1")) ignore(v, "must be 0 or 1");
    return equals(v, "1");
}

/* ---- Threads ---- */

/* Returns 0 if the variable is not set, or makes no sense. */
static int read_count(const char *name, const char *terminators) {
    variable v = read_variable(name, terminators);
    if (v.length == 0) return 0;
    char *end = NULL;
    long threads = strtol(v.text, &end, 10);
    if (end == v.text + v.length && threads >= 1 && threads <= MAX_THREADS) return (int)threads;
    _Static_assert(MAX_THREADS == 1024, "the warning states the limit");
    ignore(v, "must be a whole number from 1 to 1024");
    return 0;
}

/* Makes this the default count, unless it is 0. Returns whether it did. */
static bool take_threads(int threads, const char *reason) {
    if (threads == 0) return false;
    tsri_settings.default_threads = threads;
    tsri_settings.default_threads_reason = reason;
    return true;
}

static bool take_threads_from(const char *name) { return take_threads(read_count(name, ""), name); }

/* The first variable that holds a count decides. */
static void choose_threads(void) {
    tsri_settings.cpu_quota = tsri_cpu_quota("");
    tsri_settings.has_own_variable = take_threads_from("TESSERA_NUM_THREADS");
    if (tsri_settings.has_own_variable) return;
    /* This may list a count for each level of nesting. It is kept even if another one decides. */
    tsri_settings.openmp_variable = read_count("OMP_NUM_THREADS", ",");
    if (take_threads_from("OPENBLAS_NUM_THREADS")) return;
    if (take_threads_from("MKL_NUM_THREADS")) return;
    if (take_threads(tsri_settings.openmp_variable, "OMP_NUM_THREADS")) return;
    take_threads(MAX_THREADS, "the most that Tessera uses");
}

/* ---- Instruction sets ---- */

/* Returns ISA_COUNT if the value is not a set's name. */
static isa_id isa_named(variable v) {
    for (isa_id isa = 0; isa < ISA_COUNT; isa++)
        if (equals(v, tsri_isa_names[isa])) return isa;
    return ISA_COUNT;
}

static const char *words_before(isa_id isa) {
    if (isa == 0) return "must be ";
    return isa == ISA_COUNT - 1 ? " or " : ", ";
}

static void ignore_unknown_isa(variable v) {
    char reason[32 * ISA_COUNT] = "";
    for (isa_id isa = 0; isa < ISA_COUNT; isa++) {
        size_t used = strlen(reason);
        snprintf(reason + used, sizeof reason - used, "%s%s", words_before(isa),
                 tsri_isa_names[isa]);
    }
    ignore(v, reason);
}

static void allow_isas(isa_set allowed, const char *reason) {
    isa_id best = best_isa(allowed);
    tsri_settings.isa = best;
    tsri_settings.common_isa = best_isa(allowed & COMMON_ISAS);
    tsri_settings.allowed_isas = allowed;
    tsri_settings.narrower_isas = allowed & tsri_isas_up_to(tsri_narrower_isa(best));
    tsri_settings.isa_reason = reason;
}

static void choose_isas(void) {
    isa_set running = tsri_isas_with(tsri_processor_features());
    allow_isas(running, "the best that this processor runs");
    variable v = read_variable("TESSERA_ISA", "");
    if (v.length == 0) return;
    isa_id wanted = isa_named(v);
    if (wanted == ISA_COUNT)
        ignore_unknown_isa(v);
    else if (running & (1U << wanted))
        allow_isas(tsri_isas_up_to(wanted), v.name);
    else
        ignore(v, "this processor does not run it");
}

/* ---- Loading ---- */

static void load(void) {
    int callers_errno = errno;
    choose_threads();
    choose_isas();
    tsri_settings.log = read_switch("TESSERA_LOG");
    tsri_settings.batch_invariant = read_switch("TESSERA_BATCH_INVARIANT");
    tsri_settings.allows_wgmma = read_switch("TESSERA_WGMMA");
    tsri_settings.loaded = true;
    errno = callers_errno;
}

void tsri_load_settings(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
}
