/* A host program with KIB of thread-local variables, as Fortran's threadprivate arrays make. glibc
 * takes their room out of each thread's stack, a worker's too. */
#include "process.h"
#include "samples.h"

static _Thread_local volatile char variables[KIB << 10];

int main(void) {
    variables[0] = 1;
    tsr_set_num_threads(NULL, 3);
    for (int index = 0; index < THREADED_CASES; index += 2) {
        const struct test_case c = large_case(index);
        required_digest(&host_target, &c);
    }
    REQUIRE(count_threads() == 3);
    return 0;
}
