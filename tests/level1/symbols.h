/* The library's routines of level 1, by name. Unlike dlsym, this works in a static link. */
#pragma once

typedef void any_function(void);

/* SUBROUTINE is the form of a Fortran function that stores its result. */
enum entrance {
    NATIVE,
    FORTRAN,
    FORTRAN_64,
    CBLAS,
    CBLAS_64,
    SUBROUTINE,
    SUBROUTINE_64,
    ENTRANCES
};
enum { SYMBOL_SIZE = 32 };

void spell_symbol(const char *name, enum entrance entrance, char symbol[SYMBOL_SIZE]);
/* Null if the routine, such as "ddot", has no such entrance. */
any_function *function_for(const char *name, enum entrance entrance);
