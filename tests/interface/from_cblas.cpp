// cblas.h compiles as C++, beside tessera.h, and its functions link.
#include <tessera.h>

#include "from_cblas.c" // NOLINT(bugprone-suspicious-include)
