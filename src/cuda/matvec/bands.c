/* Which bands are narrow enough to go by rows, the shape of their stages, and their launches. */
#include "cuda/matvec/band_arguments.h"
#include "cuda/matvec/matvec.h"

KERNELS_OF(bands) = {"save_borders",           "multiply_band",      "multiply_transposed_band",
                     "multiply_mirrored_band", "multiply_diagonals", NULL};

enum {
    /* A band with up to this many stored diagonals would leave most of a cell or a patch's crew
     * idle, so it goes by rows however few they are. */
    ALWAYS_BY_ROWS = WARP,
    /* A block's shared memory. BAND_BLOCKS of them fill the 228 KiB of a Hopper multiprocessor. */
    BLOCK_NUMBERS = 54 * 1024 / SCALAR_BYTES,
    /* With columns of this many bytes and a diagonal, a stage still has a few. */
    WIDEST_BAND_BYTES = 4096,
    /* From here on, a stage has too few columns to give each thread its own. */
    LONG_COLUMN_BYTES = 256,
    /* An item has at least so much of A, which gives each thread a few packs. */
    SMALLEST_ITEM_BYTES = 8 * 1024,
    /* One block has this much of A in flight at once, and then needs no launch to save borders. */
    LONE_ITEM_BYTES = 48 * 1024,
};

bool goes_by_rows(const matvec_arguments *m, int multiprocessors) {
    bool is_packed = m->a.curve != 0;
    bool is_hardly_a_band = m->a.structure == GENERAL && m->terms >= min(m->m, m->n);
    if (is_packed || is_hardly_a_band) return false;
    if (m->terms <= ALWAYS_BY_ROWS) return true;
    if (m->reach >= m->n - 1) return false; /* a whole triangle would half fill the stages */
    /* An item walks along as many columns as the band is wide, however few rows it has. */
    bool fills_device = m->members * m->outputs >= m->terms * multiprocessors / 2;
    return (m->terms - 1) * SCALAR_BYTES <= WIDEST_BAND_BYTES && fills_device;
}

/* The band's columns have a place for the diagonal, even if that is a unit one. */
static void describe_columns(const matrix *a, band_arguments *b) {
    int below = (int)max(a->below, 0);
    b->above = (int)max(a->above, 0);
    b->width = b->above + 1 + below;
    b->lda = a->step + 1;
    /* A unit diagonal is outside the extent where it would be the first element or the last. */
    int64_t last_column = min(b->n - 1, b->m - 1 + a->above);
    if (a->unit) b->begin = a->lower ? 1 : a->step;
    b->end = min(b->m - 1, last_column + a->below) + last_column * a->step + 1;

    places all = {0, b->width};
    places off_diagonal = a->lower ? (places){1, b->width} : (places){0, b->width - 1};
    b->added = a->unit ? off_diagonal : all;
    b->dotted = a->unit || has_mirror(a) ? off_diagonal : all;

    /* A warp takes a few neighbouring columns. With shares that are an odd multiple of their
     * number, its lanes use different banks. */
    int warp_columns = WARP / COLUMN_SHARERS;
    if (b->width * SCALAR_BYTES >= LONG_COLUMN_BYTES)
        b->share_terms = (int)(divide_up(b->width, WARP) | 1) * warp_columns;
}

/* Lanes go to neighbouring columns, so a pitch that is a multiple of two packs would crowd them
 * into few banks. Unless the pitch is lda, no pack may have parts of two columns. */
static int pitch_for(int width, int64_t lda) {
    int pitch = width + PACK - 1;
    while ((lda - pitch) % PACK != 0 || pitch % (2 * PACK) == 0) pitch++;
    return lda < pitch && lda % (2 * PACK) != 0 ? (int)lda : pitch;
}

/* The items are equal, and make one wave of blocks. Each walks along width - 1 more columns than it
 * has rows, so it is given at least half as many rows. */
static int item_rows_for(const band_arguments *b, int64_t members, int multiprocessors,
                         bool in_place) {
    int column_bytes = b->width * SCALAR_BYTES;
    if (in_place && b->outputs <= LONE_ITEM_BYTES / column_bytes) return (int)b->outputs;
    int64_t member_items = max((int64_t)BAND_BLOCKS * multiprocessors / members, 1);
    int64_t rows = max(divide_up(b->outputs, member_items), SMALLEST_ITEM_BYTES / column_bytes);
    rows = round_up(max(rows, b->width / 2), WARP);
    return (int)min(min(rows, MOST_ITEM_ROWS), b->outputs);
}

/* Cuts an item's columns into equal stages that are as large as may be. Returns the bytes of shared
 * memory that a block then needs. */
static int shape_stages(band_arguments *b, const matrix *a) {
    int carried = adds_columns(a) ? 2 * b->width : 0;
    int more_x = dots_columns(a) ? b->width - 1 : 0;
    int has_y = is_known_zero(b->beta) ? 0 : 1;
    int has_dots = has_mirror(a) ? 1 : 0;
    /* The columns jut out by up to a pack at each end, and a stage is made up to whole packs. */
    int fixed = BAND_STAGES * (more_x + 3 * PACK) + carried;
    int for_each_column = BAND_STAGES * (b->pitch + 1 + has_y) + has_dots;
    int most_columns = (BLOCK_NUMBERS - fixed) / for_each_column;
    assert(most_columns > 0);

    int64_t columns = b->item_rows + (adds_columns(a) ? b->width - 1 : 0);
    b->stage_columns = (int)divide_up(columns, divide_up(columns, most_columns));
    /* Long stages keep to whole warps of columns, so that all their stores are aligned alike. */
    if (b->stage_columns > BAND_THREADS)
        b->stage_columns = (int)min(round_up(b->stage_columns, WARP), most_columns / WARP * WARP);
    b->x_place = b->stage_columns * b->pitch + 2 * PACK;
    b->y_place = b->x_place + b->stage_columns + more_x;
    b->stage_numbers = (int)round_up(b->y_place + has_y * b->stage_columns, PACK);
    return (BAND_STAGES * b->stage_numbers + carried + has_dots * b->stage_columns) * SCALAR_BYTES;
}

static const char *kernel_for(const matrix *a) {
    if (has_mirror(a)) return "multiply_mirrored_band";
    return a->transposed ? "multiply_transposed_band" : "multiply_band";
}

void queue_rows(visit *v, matvec_arguments *m, bool in_place) {
    const matrix *a = &m->a;
    band_arguments b = {.alpha = m->alpha,
                        .beta = m->beta,
                        .a = m->a_members,
                        .x = m->x_members,
                        .y = m->z ? (location){.base = m->y} : m->z_members,
                        .z = m->z_members,
                        .incx = m->incx,
                        .incy = m->incy,
                        .incz = m->incz,
                        .m = m->m,
                        .n = m->n,
                        .is_batch = !m->z,
                        .is_hermitian = a->structure == HERMITIAN,
                        .conjugated = a->conjugated,
                        .outputs = m->outputs};
    if (a->structure == TRIANGULAR) {
        b.alpha = (multiplier){.value = 1};
        b.beta = (multiplier){.value = a->unit ? 1 : 0};
        b.y = b.x;
        b.incy = b.incx;
        b.walks_back = a->transposed && !a->lower;
        b.looks_back = a->lower != a->transposed;
    }
    describe_columns(a, &b);
    b.pitch = pitch_for(b.width, b.lda);
    b.pitch_reciprocal = (UINT32_C(1) << 31) / b.pitch + 1;
    b.item_rows = item_rows_for(&b, m->members, v->gpu->multiprocessors, in_place);
    b.member_items = divide_up(b.outputs, b.item_rows);
    b.items = m->members * b.member_items;
    launch_shape shape = {
        .name = kernel_for(a), .threads = BAND_THREADS, .shared_bytes = shape_stages(&b, a)};

    if (in_place && b.member_items > 1 && b.width > 1) {
        b.borders = tsri_workspace(v, b.items * (b.width - 1) * sizeof(number));
        tsri_launch(v, "save_borders", divide_up(b.items, WARPS), &b);
    }
    tsri_launch_shaped(v, shape, b.items, &b);
}

void queue_diagonals(visit *v, matvec_arguments *m) {
    diagonal_arguments d = {.a = m->a.base,
                            .x = m->x,
                            .z = m->z,
                            .n = m->n,
                            .step = m->a.transposed ? m->a.step : 1 - m->a.step,
                            .incx = m->incx,
                            .incz = m->incz,
                            .begin = m->first_term,
                            .end = m->first_term + m->terms,
                            .unit = m->a.unit,
                            .conjugated = m->a.conjugated};
    LAUNCH(v, "multiply_diagonals", divide_up(m->n, ROWS_ALONG_DIAGONALS * THREADS), &d);
}
