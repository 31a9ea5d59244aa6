/* Ready-made calls and cases for the tests of conduct, built on the harness. */
#pragma once

#include "harness/random.h"
#include "harness/trial.h"

/* A valid call on small arrays of its own, which lie apart and are full of the byte 0x3c. */
struct small_call {
    struct call call;
    struct scalars scalars;
    _Alignas(16) char arrays[ROLES][1024];
};

void small_call_init(struct small_call *small, const struct test_case *c);
bool is_untouched(const struct small_call *small);

/* Visits each of the library's routine symbols, the CBLAS ones in both orders, with m = 3, n = 5
 * and k = 2. */
void for_each_entrance(void (*visit)(const struct test_case *c));
void for_each_native_routine(void (*visit)(const struct test_case *c));

/* One case for each path that is split among threads, so large that even a lone call wakes them. */
enum { THREADED_CASES = 10 };
struct test_case threaded_case(int index);

/* These end the process, with a command that repeats the case, if it fails. */
void require_right(const struct target *target, const struct test_case *c);
uint64_t required_digest(const struct target *target, const struct test_case *c);
