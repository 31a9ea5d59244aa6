/* The processors that this process may use. Affinity masks change while a program runs, so nothing
 * here is settled once and for all. */
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

/* The most that Linux is built for. */
enum { MOST_PROCESSORS = 8192 };

typedef struct {
    cpu_set_t sets[MOST_PROCESSORS / CPU_SETSIZE];
} processor_set;

static inline int count_processors(const processor_set *s) {
    return CPU_COUNT_S(sizeof *s, s->sets);
}

static inline bool are_same_processors(const processor_set *a, const processor_set *b) {
    return CPU_EQUAL_S(sizeof *a, a->sets, b->sets);
}

static inline void add_processors(processor_set *to, const processor_set *more) {
    CPU_OR_S(sizeof *to, to->sets, to->sets, more->sets);
}

/* Finds the calling thread's own mask, and the processors that a call from it may use. Returns
 * false if the system does not tell. */
bool tsri_find_processors(processor_set *callers, processor_set *usable);

/* Whether a job of this length should find the processors again, given the time of the last look,
 * which is then brought up to date. It starts as 0. */
bool tsri_is_time_to_look(int64_t *last_look, int64_t job_nanoseconds);
