/* The moves of move.h, for sizes that are not fixed. */
#include "kernel/lanes/move.h"

void PER_ISA(gather_any)(const member_block *from, bundle *to) {
    move_block(INTO_BUNDLES, *from, to);
}

void PER_ISA(scatter_any)(const bundle *from, const member_block *to) {
    move_block(INTO_MEMBERS, *to, (bundle *)from);
}
