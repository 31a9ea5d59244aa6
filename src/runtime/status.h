#pragma once

#include "runtime/exported.h"

/* Makes "ROUTINE: TEXT" this thread's last error, and returns `status`. */
__attribute__((cold, format(printf, 3, 4))) tsr_status
tsri_fail(tsr_status status, const char *routine, const char *format, ...);
