#include "record.h"

#include "tally.h"

#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <time.h>

enum { MOST_TALLIES = 8, MOST_PROBES = 64 };

static struct tally *tallies[MOST_TALLIES];
static int tally_count;

static void open_tally(int segment, uint64_t stamp) {
    struct shmid_ds found;
    if (shmctl(segment, IPC_STAT, &found) != 0) return;
    if (found.shm_segsz != tally_bytes(false) && found.shm_segsz != tally_bytes(true)) return;
    struct tally *tally = shmat(segment, NULL, 0);
    if ((intptr_t)tally == -1) return;
    if (tally->stamp != stamp) {
        shmdt(tally);
        return;
    }
    tally->loaded = true;
    tallies[tally_count++] = tally;
}

void open_tallies(void) {
    char *list = secure_getenv(TALLY_VARIABLE);
    while (list && tally_count < MOST_TALLIES) {
        int segment = (int)strtol(list, &list, 10);
        if (*list != ':') return;
        open_tally(segment, strtoull(list + 1, &list, 10));
    }
}

/* CBLAS passes a size, and Fortran its address. */
static int64_t size_in(const struct site *site, intptr_t word) {
    if (site->cblas) return site->wide ? word : (int32_t)word;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the word is an address
    const void *address = (const void *)word;
    return site->wide ? *(const int64_t *)address : *(const int32_t *)address;
}

/* A negative size counts as 0. */
static void read_sizes(const struct site *site, const intptr_t *words, uint64_t *sizes) {
    const char *arguments = blas_routines[site->routine].arguments;
    if (site->cblas && strlen(arguments) > 1) words++; /* the order, which level 1 lacks */
    for (int i = 0; arguments[i]; i++) {
        if (arguments[i] == '.') continue;
        int64_t size = size_in(site, words[i]);
        *sizes++ = size > 0 ? size : 0;
    }
}

static int log2_rounded_up(uint64_t size) { return size < 2 ? 0 : 64 - __builtin_clzll(size - 1); }

/* A key holds a 1, so that it is never 0, then a byte for each size, and then the routine. It is
 * hashed by 2^64 over the golden ratio. */
static struct tally_row *find_row(struct tally *tally, int routine, const uint64_t *sizes) {
    uint64_t key = 1;
    for (int s = 0; s < MOST_SIZES; s++) key = key << 8 | log2_rounded_up(sizes[s]);
    key = key << 16 | routine;
    uint64_t first = key * 0x9E3779B97F4A7C15 >> (64 - SHAPE_BITS);
    for (int i = 0; i < MOST_PROBES; i++) {
        struct tally_row *row = &tally->rows[(first + i) % SHAPE_COUNT];
        uint64_t found = row->key;
        if (found == 0 && atomic_compare_exchange_strong(&row->key, &found, key)) return row;
        if (found == key) return row;
    }
    return &tally->rows[SHAPE_COUNT + routine];
}

static void raise_to(_Atomic uint64_t *most, uint64_t value) {
    uint64_t found = *most;
    while (found < value && !atomic_compare_exchange_weak(most, &found, value)) {
    }
}

static uint64_t now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * UINT64_C(1000000000) + t.tv_nsec;
}

struct timing {
    const struct site *site;
    struct tally_row *rows[MOST_TALLIES];
    int row_count;
    uint64_t start;
};

/* A call is counted first, since it may crash, or leave through an error handler. */
static void begin(struct timing *timing, double site_bits, const intptr_t *words) {
    memcpy(&timing->site, &site_bits, sizeof site_bits);
    uint64_t sizes[MOST_SIZES] = {0};
    read_sizes(timing->site, words, sizes);
    timing->row_count = 0;
    for (int i = 0; i < tally_count; i++) {
        if (!tallies[i]->profiling) continue;
        struct tally_row *row = find_row(tallies[i], timing->site->routine, sizes);
        for (int s = 0; s < MOST_SIZES; s++) {
            raise_to(&row->most[s], sizes[s]);
            raise_to(&row->inverted_least[s], ~sizes[s]);
        }
        row->calls++;
        timing->rows[timing->row_count++] = row;
    }
    timing->start = now();
}

static void end(const struct timing *timing) {
    uint64_t elapsed = now() - timing->start;
    for (int i = 0; i < timing->row_count; i++) timing->rows[i]->nanoseconds += elapsed;
}

/* On both processors, integers and pointers take one sequence of registers and stack words, and
 * reals another. So one signature carries any routine's arguments, and spare ones that it ignores.
 * Likewise every real or complex result lies in the registers of a pair of doubles. */
#define WORDS(type)                                                                                \
    type a, type b, type c, type d, type e, type f, type g, type h, type i, type j, type k,        \
        type l, type m, type n, type o, type p, type q, type r
#define PARAMETERS WORDS(intptr_t), double alpha, double beta

struct pair {
    double first, second;
};

static struct pair time_call(PARAMETERS, double site_bits) {
    struct timing timing;
    begin(&timing, site_bits, (intptr_t[]){a, b, c, d, e, f, g});
    struct pair (*target)(PARAMETERS) = timing.site->target;
    struct pair result = target(WORDS(), alpha, beta);
    end(&timing);
    return result;
}

static intptr_t time_search(intptr_t n, intptr_t x, intptr_t incx, double alpha, double beta,
                            double site_bits) {
    (void)alpha;
    (void)beta;
    struct timing timing;
    begin(&timing, site_bits, &n);
    intptr_t (*target)(intptr_t, intptr_t, intptr_t) = timing.site->target;
    intptr_t result = target(n, x, incx);
    end(&timing);
    return result;
}

void *recording_jump(const struct site *site) {
    bool profiling = false;
    for (int i = 0; i < tally_count; i++) {
        tallies[i]->reached = true;
        if (tallies[i]->profiling) profiling = true;
    }
    if (!profiling) return site->target;
    if (blas_routines[site->routine].result == GIVES_INDEX) return time_search;
    return time_call;
}
