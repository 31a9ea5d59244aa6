/* The kernels of a kind are named contiguous_KIND and strided_KIND. */
#include "kernel/vector/kernels.h"

#define BOTH_FORMS(kind) PER_ISA(contiguous_##kind), PER_ISA(strided_##kind);
#define DECLARE_UPDATE(kind) update_kernel BOTH_FORMS(kind)
#define DECLARE_SUM(kind) sum_kernel BOTH_FORMS(kind)
#define DECLARE_SQUARES(kind) squares_kernel BOTH_FORMS(kind)
#define DECLARE_SEARCH(kind) search_kernel BOTH_FORMS(kind)
EACH_UPDATE(DECLARE_UPDATE)
EACH_TERM(DECLARE_SUM)
EACH_SQUARES(DECLARE_SQUARES)
EACH_KEY(DECLARE_SEARCH)
update_kernel PER_ISA(copy_past_caches);
wide_sum_kernel PER_ISA(contiguous_wide_sum), PER_ISA(strided_wide_sum);

#define ENTRIES(kind)                                                                              \
    [CONTIGUOUS][kind] = PER_ISA(contiguous_##kind), [STRIDED][kind] = PER_ISA(strided_##kind),

const vector_kernels PER_ISA(vector_kernels) = {
    .update = {EACH_UPDATE(ENTRIES)},
    .copy_past_caches = PER_ISA(copy_past_caches),
    .sum = {EACH_TERM(ENTRIES)},
#ifdef TYPE_s
    .wide_sum = {PER_ISA(contiguous_wide_sum), PER_ISA(strided_wide_sum)},
#endif
    .squares = {EACH_SQUARES(ENTRIES)},
    .search = {EACH_KEY(ENTRIES)},
};
