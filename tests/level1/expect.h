/* Checks that go on after a failure. `context` says what is being tried. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

static char context[200];
static int checks, failures;

#define EXPECT(condition) expect(condition, #condition, __LINE__)

static inline void expect(bool holds, const char *condition, int line) {
    checks++;
    if (!holds && ++failures <= 20) printf("FAILED: line %d, %s: %s\n", line, context, condition);
}

static inline int summary(void) {
    printf("%d checks, %d failed\n", checks, failures);
    return failures > 0;
}
