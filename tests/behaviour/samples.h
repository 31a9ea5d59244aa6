/* Ready-made calls and cases for the tests of conduct, built on the harness. */
#pragma once

#include "harness/random.h"
#include "harness/trial.h"

/* A valid call on small arrays of its own, which lie apart and are full of the byte 0x3f. */
struct small_call {
    struct call call;
    struct scalars scalars;
    _Alignas(16) char arrays[ROLES][1024];
};

void small_call_init(struct small_call *small, const struct test_case *c);
bool is_untouched(const struct small_call *small);

/* Visits each routine symbol of levels 2 and 3, the CBLAS ones in both orders, with m = 3, n = 5,
 * k = 2, kl = 1 and ku = 2. */
void for_each_entrance(void (*visit)(const struct test_case *c));
void for_each_native_routine(void (*visit)(const struct test_case *c));

/* One case for each blocked path. The first THREADED_CASES are split among threads, and are so
 * large that even a lone call wakes them. */
enum { THREADED_CASES = 30, LARGE_CASES = 33 };
struct test_case large_case(int index);

/* These end the process, with a command that repeats the case, if it fails. */
void require_right(const struct target *target, const struct test_case *c);
uint64_t required_digest(const struct target *target, const struct test_case *c);
