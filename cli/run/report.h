#pragma once

#include "tally.h"

/* On standard error: a warning if no call reached Tessera, or else the profile, if one was made. */
void report_calls(const struct tally *tally, const char *program);
