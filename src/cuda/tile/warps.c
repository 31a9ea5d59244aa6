/* Products of tiles with mma.sync: the size of region, and the splits. */
#include "cuda/tile/products.h"
#include "cuda/tile/splits.h"

KERNELS_OF(tile_warps) = {"multiply_by_warps_small", "multiply_by_warps_large", NULL};

/* The slices that repay a split, which has to fill its stages and to store its sums. */
enum { FEWEST_SPLIT_SLICES = 6 };

typedef struct {
    const char *name;
    int rows, columns, threads, busy_blocks;
} warp_kernel;

static const warp_kernel SMALL = {"multiply_by_warps_small", SMALL_ROWS, SMALL_COLUMNS,
                                  SMALL_THREADS, SMALL_BLOCKS};
static const warp_kernel LARGE = {"multiply_by_warps_large", LARGE_ROWS, LARGE_COLUMNS,
                                  LARGE_THREADS, LARGE_BLOCKS};

static int64_t regions_of_busiest(const gpu *g, held_product *p, warp_kernel kernel) {
    int64_t regions = p->members * cover_sums(&p->plan, kernel.rows, kernel.columns);
    return divide_up(regions, g->multiprocessors);
}

/* A large region has four times the sums of a small one. It loads fewer fragments for each, and so
 * should take only three times as long. */
static warp_kernel kernel_for(const gpu *g, held_product *p) {
    int64_t large = regions_of_busiest(g, p, LARGE);
    return 3 * large <= regions_of_busiest(g, p, SMALL) ? LARGE : SMALL;
}

void tsri_multiply_by_warps(visit *v, held_product *p) {
    warp_kernel kernel = kernel_for(v->gpu, p);
    int64_t regions = p->members * cover_sums(&p->plan, kernel.rows, kernel.columns);
    int slice_terms = terms_of_slice(p->held);
    product_kernel appetite = {.busy_blocks = kernel.busy_blocks,
                               .fewest_terms = FEWEST_SPLIT_SLICES * slice_terms};
    int64_t wanted = splits_for(v->gpu, appetite, regions, p->plan.left.terms);
    int64_t needed = divide_up(p->plan.left.terms, LARGEST_SIZE);
    split_terms(&p->plan, wanted > needed ? wanted : needed, slice_terms);
    tsri_hold_factors(v, p, ACCESS_BYTES);

    int stage_bytes = (kernel.rows + kernel.columns) * SLICE_BYTES;
    bool has_room = MOST_WARP_STAGES * stage_bytes <= v->gpu->most_shared_bytes;
    warp_arguments arguments = {.plan = plan_for_kernel(p),
                                .left = p->left,
                                .right = p->right,
                                .stages = has_room ? MOST_WARP_STAGES : FEWEST_WARP_STAGES,
                                .held = p->held};
    launch_shape shape = {.name = kernel.name,
                          .threads = kernel.threads,
                          .shared_bytes = arguments.stages * stage_bytes};
    tsri_launch_shaped(v, shape, arguments.plan.items, &arguments);
}
