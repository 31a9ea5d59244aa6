#include "runtime/settings.h"

#include "runtime/status.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

settings tsri_settings;

/* A variable's value without the blanks around it; empty when the variable is not set. */
typedef struct {
    const char *name, *text;
    int length;
} variable;

static variable read_variable(const char *name, const char *terminators) {
    const char *text = getenv(name);
    if (!text) text = "";
    while (isspace((unsigned char)*text)) text++;
    size_t length = strcspn(text, terminators);
    while (length > 0 && isspace((unsigned char)text[length - 1])) length--;
    return (variable){name, text, (int)length};
}

static bool equals(variable v, const char *word) {
    return (int)strlen(word) == v.length && strncasecmp(v.text, word, v.length) == 0;
}

static void ignore(variable v, const char *reason) {
    tsri_print_line("ignoring %s=%.*s: %s", v.name, v.length < 64 ? v.length : 64, v.text, reason);
}

/* Returns 0 if the variable is not set, or makes no sense. */
static int read_count(const char *name, const char *terminators) {
    variable v = read_variable(name, terminators);
    if (v.length == 0) return 0;
    char *end = NULL;
    long threads = strtol(v.text, &end, 10);
    if (end == v.text + v.length && threads >= 1 && threads <= MAX_THREADS) return (int)threads;
    ignore(v, "must be a whole number from 1 to 1024");
    return 0;
}

static bool take_threads(int threads, const char *reason) {
    tsri_settings.default_threads = threads;
    tsri_settings.default_threads_reason = reason;
    return threads > 0;
}

static bool take_threads_from(const char *name) { return take_threads(read_count(name, ""), name); }

static void choose_threads(void) {
    tsri_settings.cpu_quota = tsri_cpu_quota("");
    tsri_settings.has_own_variable = take_threads_from("TESSERA_NUM_THREADS");
    if (tsri_settings.has_own_variable) return;
    tsri_settings.openmp_variable = read_count("OMP_NUM_THREADS", ",");
    if (take_threads_from("OPENBLAS_NUM_THREADS") || take_threads_from("MKL_NUM_THREADS") ||
        take_threads(tsri_settings.openmp_variable, "OMP_NUM_THREADS"))
        return;
    take_threads(MAX_THREADS, "the most that Tessera uses");
}

static void choose_isa(void) {
    tsri_settings.isa = ISA_COUNT - 1;
    while (!tsri_isa_runs_here(tsri_settings.isa)) tsri_settings.isa--;
    tsri_settings.isa_reason = "the best that this processor runs";
    variable v = read_variable("TESSERA_ISA", "");
    if (v.length == 0) return;
    isa_id isa = 0;
    while (isa < ISA_COUNT && !equals(v, tsri_isa_names[isa])) isa++;
    if (isa == ISA_COUNT) {
        ignore(v, "must be generic, nofma, avx2, avx512 or neon");
    } else if (!tsri_isa_runs_here(isa)) {
        ignore(v, "this processor does not run it");
    } else {
        tsri_settings.isa = isa;
        tsri_settings.isa_reason = v.name;
    }
}

static bool read_switch(const char *name) {
    variable v = read_variable(name, "");
    if (v.length > 0 && !equals(v, "0") && !equals(v, "1")) ignore(v, "must be 0 or 1");
    return equals(v, "1");
}

static void load(void) {
    int callers_errno = errno;
    choose_threads();
    choose_isa();
    tsri_settings.log = read_switch("TESSERA_LOG");
    tsri_settings.batch_invariant = read_switch("TESSERA_BATCH_INVARIANT");
    tsri_settings.loaded = true;
    errno = callers_errno;
}

void tsri_load_settings(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
}
