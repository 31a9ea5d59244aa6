/* Waiting for another thread without sleeping. */
#pragma once

#include <sched.h>
#include <stdint.h>
#include <time.h>

static inline int64_t now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1000000000LL + t.tv_nsec;
}

/* A wait starts as all zeros. */
typedef struct {
    unsigned turns;
    int64_t start, nanoseconds;
} waiting;

/* One turn of a loop that waits. */
static inline void wait_a_moment(waiting *w) {
    enum {
        /* Most waits are over before the clock, which takes 20 ns to read, is read at all. */
        TURNS_PER_READING = 64,
        /* After this, the awaited thread may well be waiting for this one's core. */
        SPIN_ALONE_NS = 20000,
    };
#if defined __x86_64__
    __asm__ volatile("pause");
#elif defined __aarch64__
    __asm__ volatile("yield");
#endif
    if (++w->turns % TURNS_PER_READING) return;
    if (w->start == 0) w->start = now();
    w->nanoseconds = now() - w->start;
    if (w->nanoseconds > SPIN_ALONE_NS) sched_yield();
}
