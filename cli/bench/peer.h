/* Another BLAS library, loaded into a worker. */
#ifndef CLI_PEER_H
#define CLI_PEER_H

#include "routines.h"

#include <limits.h>

/* Both return the library, with its real path in text; or null, with the reason there. */
void *open_library(const char *name, int visibility, char text[PATH_MAX]);
void *load_peer(const char *name, int threads, char text[PATH_MAX]);

/* The Fortran entrance of a routine, or null. */
entrance find_in_peer(void *peer, const struct routine *routine);

#endif
