#include "sizes.h"

#include "random.h"

/* Either anywhere in the range, or within one of a multiple of 16, 64 or 256 in it: every vector
 * width, panel, tile and block ends at such a place. */
static int64_t draw_size(uint64_t *random, int64_t low, int64_t high) {
    static const int64_t multiples[] = {1, 1, 16, 64, 256};
    const int64_t size = random_between(random, low, high), multiple = PICK(random, multiples);
    const int64_t edge =
        (size + multiple / 2) / multiple * multiple + random_between(random, -1, 1);
    return edge >= low && edge <= high ? edge : size;
}

void dense_small(struct test_case *c, int64_t index, uint64_t *random) {
    c->n = index <= 40 ? index : draw_size(random, 41, 100);
}

/* Past the stack buffers and into several tasks. */
void dense_medium(struct test_case *c, int64_t index, uint64_t *random) {
    c->n = index % 4 == 3 ? draw_size(random, 300, 600) : draw_size(random, 100, 300);
}

void dense_large(struct test_case *c, int64_t index, uint64_t *random) {
    c->n = draw_size(random, 600, index % 2 ? 2100 : 1100);
}

/* Past 16 KiB of a double complex vector, so that a strided one is copied in pieces. */
void dense_long(struct test_case *c, int64_t index, uint64_t *random) {
    (void)index;
    c->n = draw_size(random, 1025, 1100);
}

/* Enough for a GPU of 132 multiprocessors to take larger cells. */
void dense_huge(struct test_case *c, int64_t index, uint64_t *random) {
    (void)index;
    c->n = draw_size(random, 8400, 9000);
}

static const int64_t band_widths[] = {0,  1,  2,  3,  4,  5,  7,  8,  9,  15,
                                      16, 17, 31, 32, 33, 63, 64, 65, 130};

static int64_t draw_band_width(uint64_t *random, int64_t most) {
    const int64_t listed = PICK(random, band_widths);
    return listed <= most && random_between(random, 0, 2) ? listed
                                                          : random_between(random, 0, most);
}

/* Each listed width, with n below it, near it, and a few vectors above it. */
void band_small(struct test_case *c, int64_t index, uint64_t *random) {
    c->k = band_widths[index % COUNT(band_widths)];
    c->n = index < COUNT(band_widths) ? random_between(random, 0, c->k + 18)
                                      : draw_size(random, c->k, c->k + 150);
}

/* Every width that may have a kernel of its own, and n on both sides of where that takes over. */
void band_narrow(struct test_case *c, int64_t index, uint64_t *random) {
    c->k = index;
    c->n = draw_size(random, 6 * c->k + 1, 10 * c->k + 150);
}

/* Every width that may go along the rows, and n on both sides of where it does. */
void band_by_rows(struct test_case *c, int64_t index, uint64_t *random) {
    c->k = index % (256 / element_bytes(c->type) + 2);
    c->n = draw_size(random, c->k * (c->k + 1), (c->k + 2) * (c->k + 2) + 100);
}

void band_long(struct test_case *c, int64_t index, uint64_t *random) {
    c->k = draw_band_width(random, index % 2 ? 140 : 20);
    c->n = draw_size(random, 200, c->k > 20 ? 2500 : 9000);
}

void band_wide(struct test_case *c, int64_t index, uint64_t *random) {
    c->k = draw_size(random, 130, 700);
    c->n = index % 2 ? draw_size(random, c->k, 1500) : draw_size(random, 100, c->k);
}

/* Wide enough for threads to share a solve. */
void band_widest(struct test_case *c, int64_t index, uint64_t *random) {
    (void)index;
    c->k = draw_size(random, 650, 800);
    c->n = draw_size(random, c->k + 200, 1200);
}

void band_huge(struct test_case *c, int64_t index, uint64_t *random) {
    c->k = draw_band_width(random, index % 4 ? 9 : 40);
    c->n = draw_size(random, 90000, 140000);
}

/* Long enough for a GPU of 132 multiprocessors to go along the rows. */
void band_long_and_wide(struct test_case *c, int64_t index, uint64_t *random) {
    c->k = index % 2 ? draw_size(random, 130, 260) : draw_size(random, 30, 130);
    c->n = draw_size(random, 34000, 36000);
}

static void set_product(struct test_case *c, int64_t order, int64_t width) {
    c->m = c->side == TSR_LEFT ? order : width;
    c->n = c->side == TSR_LEFT ? width : order;
}

void product_small(struct test_case *c, int64_t index, uint64_t *random) {
    set_product(c, index, random_between(random, 0, random_between(random, 0, 3) ? 20 : 70));
}

/* Across the blocks of 256 terms, and the row and column blocks. */
void product_blocked(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t order = draw_size(random, 60, index % 2 ? 560 : 280);
    set_product(c, order, draw_size(random, 30, index % 2 ? 150 : 420));
}

void product_skinny(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t order = draw_size(random, 200, index % 4 ? 540 : 1100);
    set_product(c, order, random_between(random, 1, index % 2 ? 70 : 10));
}

void product_wide(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t order = draw_size(random, 1, index % 2 ? 90 : 12);
    set_product(c, order, draw_size(random, 400, 5000));
}

void product_large(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t order = draw_size(random, 520, 1050);
    set_product(c, order, draw_size(random, 150, index % 2 ? 300 : 800));
}

void product_huge(struct test_case *c, int64_t index, uint64_t *random) {
    set_product(c, draw_size(random, 5900, 6200), 2 + index);
}

void product_tiny(struct test_case *c, int64_t index, uint64_t *random) {
    set_product(c, index + 1, random_between(random, 1, 20));
}

/* The first of two sizes goes to m or to n, by chance. */
static void set_rectangle(struct test_case *c, int64_t one, int64_t other, uint64_t *random) {
    const bool swapped = random_between(random, 0, 1);
    c->m = swapped ? other : one;
    c->n = swapped ? one : other;
}

/* Those from here on also set k, for the routines of level 3. */
void general_tiny(struct test_case *c, int64_t index, uint64_t *random) {
    set_rectangle(c, index, random_between(random, 0, 20), random);
    c->k = random_between(random, 0, 20);
}

void general_small(struct test_case *c, int64_t index, uint64_t *random) {
    set_rectangle(c, index + 1, draw_size(random, 1, index % 2 ? 30 : 135), random);
    c->k = draw_size(random, 1, index % 4 ? 20 : 70);
}

/* With few terms, as in a factorisation's update. */
void general_medium(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t one = draw_size(random, 60, index % 4 == 3 ? 560 : 270);
    set_rectangle(c, one, draw_size(random, 60, 270), random);
    c->k = draw_size(random, 1, index % 2 ? 9 : 66);
}

void general_thin(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t few = random_between(random, 1, index % 2 ? 40 : 9);
    set_rectangle(c, few, draw_size(random, 130, few > 9 ? 1100 : 4500), random);
    c->k = draw_size(random, 1, 33);
}

void general_long(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t few = random_between(random, 1, index % 2 ? 20 : 4);
    set_rectangle(c, few, draw_size(random, 200000 / (few + 1), 400000 / (few + 1)), random);
    c->k = draw_size(random, 1, 9);
}

/* Cut both ways into tasks. */
void general_tall(struct test_case *c, int64_t index, uint64_t *random) {
    (void)index;
    const int64_t many = draw_size(random, 33000, 40000) / element_bytes(c->type);
    set_rectangle(c, many, draw_size(random, 60, 140), random);
}

void general_large(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t one = draw_size(random, 520, index % 2 ? 1600 : 800);
    set_rectangle(c, one, draw_size(random, 260, 800), random);
    c->k = draw_size(random, 100, 540);
}

void general_skinny(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t many = draw_size(random, 20, index % 4 == 3 ? 540 : 140);
    set_rectangle(c, index + 1, many, random);
    c->k = draw_size(random, 20, many > 140 ? 300 : 540);
}

void general_deep(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t one = draw_size(random, 1, index % 2 ? 40 : 17);
    set_rectangle(c, one, draw_size(random, 1, 17), random);
    c->k = draw_size(random, 250, index % 4 ? 1300 : 9000);
}

/* Across the blocks of 256 terms, and the row and column blocks. */
void general_blocked(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t one = draw_size(random, 60, index % 2 ? 560 : 280);
    set_rectangle(c, one, draw_size(random, 30, 150), random);
    c->k = draw_size(random, 200, index % 2 ? 300 : 540);
}

/* Long dot products with several tasks' worth of rows. */
void general_skinny_and_deep(struct test_case *c, int64_t index, uint64_t *random) {
    const int64_t few = index % 2 ? random_between(random, 1, 9) : random_between(random, 9, 17);
    set_rectangle(c, few, draw_size(random, few > 9 ? 250 : 130, 300), random);
    c->k = draw_size(random, 1020, 1300);
}

/* More blocks of terms than threads sum side by side at once. */
void general_deepest(struct test_case *c, int64_t index, uint64_t *random) {
    (void)index;
    const int64_t most = 512 / element_bytes(c->type);
    const int64_t rows = draw_size(random, most - 3, most);
    set_rectangle(c, rows, draw_size(random, most - 3, most), random);
    c->k = draw_size(random, 2200, 2400) * element_bytes(c->type);
}

/* More columns than are kept packed at once, for several blocks of rows. */
void general_widest(struct test_case *c, int64_t index, uint64_t *random) {
    (void)index;
    c->m = draw_size(random, 270, 300);
    c->n = draw_size(random, 1540, 1700);
    c->k = draw_size(random, 130, 270);
}

void split_band(struct test_case *c, uint64_t *random) {
    const int64_t lopsided[] = {0, c->k, c->k / 2};
    c->kl = random_between(random, 0, 1) ? PICK(random, lopsided) : random_between(random, 0, c->k);
    c->ku = c->k - c->kl;
    const int64_t cuts[] = {0, smaller(c->n, 3), smaller(c->n, c->k + 2), c->n};
    const int64_t most = PICK(random, cuts);
    set_rectangle(c, c->n, c->n - random_between(random, 0, most), random);
}
