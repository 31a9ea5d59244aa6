/* Tessera, and the libraries that it displaces, as the loader knows them. */
#pragma once

#include <stdbool.h>

void open_tessera(void);
/* Null if Tessera could not be opened. */
void *find_in_tessera(const char *symbol);
bool is_in_tessera(const void *address);

struct displaced {
    int count;
    void *definitions[8];
};

/* The definition that the code at `caller` would have reached without this library. After a tail
 * call or one through a pointer there may be no telling; then each that the process has. */
struct displaced find_displaced(const void *caller, const char *symbol);

/* A definition in the library that holds this address, or in one that it needs; or null. */
void *find_beside(const void *address, const char *symbol);

/* Whether the library that holds this address defines CBLAS routines itself. */
bool is_in_a_cblas(const void *address);
void keep_loaded(const void *address);
