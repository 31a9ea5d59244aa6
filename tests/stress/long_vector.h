/* A vector of more than 2^31 floats in a few megabytes of memory. It is zero but for some marks. */
#pragma once

#include <stdint.h>

#define LONG_LENGTH ((INT64_C(1) << 31) + 77)
enum { MARKS = 12 };

/* The marks lie on both sides of 2^31, at both ends and in between. The last is the last element.
 */
int64_t place_of_mark(int mark);

/* The pages of the marks are its own. The rest are a few pages over and over, so they can be
 * written, but only with zeros. Null if the system will not map so much. */
float *map_long_vector(void);
