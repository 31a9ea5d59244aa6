/* The copy of the columns before a panel of Cholesky, in a band of this width. */
#pragma once

#include "kernel/band/terms.h"

/* Subtracts their terms from the given panel's copy, in whole groups of columns. */
void PER_ISA(take_history)(const band_panel *given, int64_t width, const band_forecast *forecast);

/* Adds a whole panel, once it is factored. */
void PER_ISA(extend_history)(const band_panel *given, int64_t width);
