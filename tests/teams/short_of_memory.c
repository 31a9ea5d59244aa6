/* Through the linker's --wrap, a third of the requests for scratch memory fail. So a call meets
 * each of its ways without memory, in some of its tasks and not in others. */
#include "harness/random.h"
#include "runtime/arena.h"

#include <stdatomic.h>

__typeof__(tsri_take) __real_tsri_take, __wrap_tsri_take;

void *__wrap_tsri_take(arena *from, size_t bytes) {
    static atomic_uint requests;
    return hash_pair(bytes, requests++) % 3 == 0 ? NULL : __real_tsri_take(from, bytes);
}
