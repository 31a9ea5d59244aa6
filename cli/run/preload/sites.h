/* A site is a place in the program that calls a symbol of the BLAS or LAPACK. Where its calls go is
 * decided once, and for each site, since two libraries in one process may mean different things by
 * one name. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A symbol's number is SPELLING_COUNT times its routine's, plus its spelling's. */
#define SYMBOL_BITS 12
/* A site's list is chosen by the low bits of its return address. */
#define LIST_MASK 4095

/* The entrances read the first three members. */
struct site {
    struct site *next;
    uint64_t key; /* the return address, followed by the symbol's number */
    void *jump;   /* the target, or a function that times it */
    void *target;
    int routine;
    bool cblas, wide;
};

extern struct site *_Atomic site_lists[LIST_MASK + 1];

/* What the entrances call when a site is not in its list. */
const struct site *add_site(uint64_t key, const void *return_address);
