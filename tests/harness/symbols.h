/* The library's routines of levels 2 and 3, by name. Unlike dlsym, this works in a static link. */
#pragma once

typedef void any_function(void);

/* Ends the process if there is no such routine. */
any_function *function_named(const char *symbol);
