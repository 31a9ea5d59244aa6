/* The same bits in level 1, for comparison across instruction sets and machines. */
#include "family.h"

int main(int argc, char **argv) {
    const struct family family = vector_digest_family();
    return run_on_cpu(&family, argc, argv);
}
