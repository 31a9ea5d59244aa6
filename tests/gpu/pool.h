/* Reuses device memory from case to case, since a real driver takes longer to allocate and free a
 * small case's operands than to run it. The linker's --wrap sends every harness's tsr_malloc and
 * tsr_free here.
 *
 * A block is larger than what was asked for, which would hide an overrun from compute-sanitizer and
 * the stand-in driver. So the calls go straight to the library until the pool is opened. */
#pragma once

#include <tessera.h>

/* All that follows must use one handle and one stream, whose order keeps a block's users apart. */
void open_pool(void);
/* If it was opened, frees the blocks and prints how many allocations they served. */
tsr_status close_pool(tsr_handle handle);
