/* For programs that look here for the _64 names. cblas.h declares them. */
#include "cblas.h"
