/* The tests of batches, as a family for the runner. */
#pragma once

#include "harness/runner.h"

/* The suites' names start with matvec, product, solve or arguments. Beside the fields of a single
 * call, a case has form (strided, listed or grouped), count and groups. */
struct family batch_family(void);
