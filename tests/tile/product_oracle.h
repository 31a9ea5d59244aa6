/* What a product must give. Each check takes a call that has run, and C as it was before. */
#pragma once

#include "trial.h"

bool sums_in_integers(const struct tile_call *c);

/* Against sums in long double: within their error bound, or equal if every step is exact. */
bool matches_oracle(struct trial *t, const struct tile_call *c, const struct matrix *old,
                    bool is_exact);
/* Bit for bit, where the CPU promises that. */
bool matches_sgemm(struct trial *t, const struct tile_call *c, const struct matrix *old);
