/* Row exchanges. A few columns at a time take them all, so that each line is fetched once. */
#include "kernel/lu/kernels.h"

enum { GROUP = EXCHANGED_COLUMNS };

/* All the loads go first. Where the columns lie whole pages apart, the processor would otherwise
 * hold each load back until it had told it from the store before. */
INLINE void exchange_in_group(int columns, scalar *one, scalar *other, int64_t ld) {
    scalar of_one[GROUP], of_other[GROUP];
    UNROLLED (j, columns) {
        memcpy(&of_one[j], one + j * ld, sizeof *one);
        memcpy(&of_other[j], other + j * ld, sizeof *one);
    }
    UNROLLED (j, columns) memcpy(one + j * ld, &of_other[j], sizeof *one);
    UNROLLED (j, columns) memcpy(other + j * ld, &of_one[j], sizeof *one);
}

INLINE void exchange_all(int columns, bool wide, scalar *top, int64_t ld, const exchanges *list) {
    indices pivots = {list->pivots.first, wide};
    int64_t count = length_of(list->rows);
    int64_t direction = list->backwards ? -1 : 1;
    int64_t first = list->backwards ? count - 1 : 0;
    int64_t row = list->rows.begin + first;
    for (int64_t place = first * list->stride; count > 0; count--) {
        exchange_in_group(columns, top + row, top + (index_at(pivots, place) - 1), ld);
        place += direction * list->stride;
        row += direction;
    }
}

INLINE void exchange_in_groups(bool wide, dense a, range columns, exchanges list) {
    int64_t j = columns.begin;
    for (; j + GROUP <= columns.end; j += GROUP)
        exchange_all(GROUP, wide, a.base + j * a.ld, a.ld, &list);
    for (; j < columns.end; j++) exchange_all(1, wide, a.base + j * a.ld, a.ld, &list);
}

void PER_ISA(exchange)(const dense *a, range columns, const exchanges *list) {
    if (list->pivots.wide)
        exchange_in_groups(true, *a, columns, *list);
    else
        exchange_in_groups(false, *a, columns, *list);
}
