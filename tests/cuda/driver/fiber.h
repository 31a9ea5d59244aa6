/* Stacks that take turns on one host thread. */
#pragma once

#include <stddef.h>

#pragma GCC visibility push(hidden)

/* One that is all zero stands for the host thread's own stack. */
struct fiber {
    void *stack_pointer;
    const void *stack;
    size_t stack_bytes;
    void *sanitizer_state;
};

/* The body starts at the first switch to the fiber, and must never return. */
void fiber_create(struct fiber *fiber, void (*body)(void));
void fiber_switch(struct fiber *from, struct fiber *to);

#pragma GCC visibility pop
