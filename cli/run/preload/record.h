/* Enters calls in the tallies of the commands that this process runs under. */
#pragma once

#include "sites.h"

void open_tallies(void);

/* Notes that a call has reached Tessera. Returns the site's target, or for a profile a function
 * that times it. */
void *recording_jump(const struct site *site);
