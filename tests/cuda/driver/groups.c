/* A model of wgmma, in which each warp of a group works out its own 16 rows.
 *
 * A product reads shared memory when it starts, and again at its wait, when that must not have
 * changed. The sums are spoilt while any product is in flight, and land at the last one's wait. */
#include "models/cuda/instructions/groups.cuh"
#include "internal.h"

#include "fragment_layouts.h"

#include <string.h>

enum { GROUP_WARPS = 4, WARP_ROWS = 16, MOST_COLUMNS = 256, MOST_PRODUCTS = 16 };
enum { ROW_BYTES = 32, LANE_SUMS = MOST_COLUMNS / 2, FIELD_MASK = 0x3fff, UNIT = 16 };

/* The terms of the warp's rows of the left matrix, and then those of the right one's. */
struct factors {
    char rows[WARP_ROWS + MOST_COLUMNS][ROW_BYTES];
};

/* The products in flight are those from `ended` to `started`, in a ring. All have the same sums. */
struct queue {
    struct flight {
        struct group_product product;
        struct factors factors;
        unsigned batch;
    } flights[MOST_PRODUCTS];
    unsigned ended, started, batches;
    bool has_begun;
    uint32_t *registers[LANES];
    uint32_t sums[LANES][LANE_SUMS];
};

static struct queue *own_queue(void) {
    static struct queue *queues[MOST_THREADS / LANES];
    struct queue **queue = &queues[thread_in_pair() / LANES];
    if (!*queue) *queue = must_allocate(1, sizeof **queue);
    return *queue;
}

/* ---- Reading the factors ---- */

static struct described_matrix matrix_of(uint64_t descriptor, const char *place) {
    const uint64_t known = (uint64_t)FIELD_MASK << 32 | (uint64_t)FIELD_MASK << 16 | FIELD_MASK;
    const unsigned swizzle = descriptor >> 62;
    if (swizzle == 0 || (descriptor << 2 >> 2 & ~known))
        device_fault("a descriptor at %s has no swizzle, or has bits beyond its fields", place);
    return (struct described_matrix){.start = (descriptor & FIELD_MASK) * UNIT,
                                     .leading_bytes = (descriptor >> 16 & FIELD_MASK) * UNIT,
                                     .stride_bytes = (descriptor >> 32 & FIELD_MASK) * UNIT,
                                     .width = 256 >> swizzle};
}

static void read_rows(uint64_t descriptor, bool transposed, int first, int count,
                      char (*to)[ROW_BYTES], const char *place) {
    const struct described_matrix matrix = matrix_of(descriptor, place);
    const int piece = transposed ? 2 : UNIT; /* the bytes of a row that lie side by side */
    size_t room = 0;
    const char *shared = own_dynamic_memory(&room);
    for (int row = 0; row < count; row++) {
        for (int byte = 0; byte < ROW_BYTES; byte += piece) {
            const unsigned at = address_in_matrix(matrix, transposed, first + row, byte);
            if (at + piece > room) device_fault("a matrix at %s lies outside shared memory", place);
            for (int b = 0; b < piece; b++) to[row][byte + b] = shared[at + b];
        }
    }
}

static void read_factors(const struct group_product *p, struct factors *to) {
    const int top = (int)(threadIdx.x / LANES % GROUP_WARPS * WARP_ROWS);
    read_rows(p->left, p->left_transposed, top, WARP_ROWS, to->rows, p->place);
    read_rows(p->right, p->right_transposed, 0, p->columns, to->rows + WARP_ROWS, p->place);
}

/* ---- The instructions. The last lane to come does the work of its whole warp. ---- */

static void begin(__attribute__((unused)) void *const *operands) { own_queue()->has_begun = true; }

void begin_products_at(const char *place) {
    require_hopper(place);
    warp_instruction(begin, NULL, place);
}

static void multiply(const struct flight *flight, uint32_t sums[LANES][LANE_SUMS]) {
    static double numbers[WARP_ROWS + MOST_COLUMNS][ROW_BYTES];
    const struct group_product *p = &flight->product;
    const int terms = p->type == TSR_I8 ? ROW_BYTES : ROW_BYTES / 2;
    for (int row = 0; row < WARP_ROWS + p->columns; row++)
        for (int k = 0; k < terms; k++)
            numbers[row][k] = value_of_number(p->type, flight->factors.rows[row], k);
    for (int lane = 0; lane < LANES; lane++) {
        for (int e = 0; e < p->columns / 2; e++) {
            const struct cell at = cell_of_group_sum(lane, e);
            if (!p->adds) sums[lane][e] = 0;
            add_products(p->type, terms, &sums[lane][e], numbers[at.row],
                         numbers[WARP_ROWS + at.column]);
        }
    }
}

static void take_sums(struct queue *queue, int lane, const struct group_product *p) {
    const size_t bytes = p->columns / 2 * sizeof *p->sums;
    queue->registers[lane] = p->sums;
    memcpy(queue->sums[lane], p->sums, bytes);
    memset(p->sums, POISON, bytes);
}

static void start(void *const *operands) {
    const struct group_product *first = operands[0];
    struct queue *queue = own_queue();
    if (!queue->has_begun) device_fault("the product at %s lacks its fence", first->place);
    if (queue->started - queue->ended == MOST_PRODUCTS)
        device_fault("a warp has over %d products in flight at %s", MOST_PRODUCTS, first->place);
    const struct group_product *earlier = &queue->flights[queue->ended % MOST_PRODUCTS].product;
    for (int lane = 0; lane < LANES; lane++) {
        const struct group_product *own = operands[lane];
        if (own->left != first->left || own->right != first->right || own->adds != first->adds)
            device_fault("the lanes of a warp name different products at %s", first->place);
        if (queue->started == queue->ended)
            take_sums(queue, lane, own);
        else if (own->sums != queue->registers[lane] || own->columns != earlier->columns)
            device_fault("the product at %s has other sums than those in flight", first->place);
    }
    struct flight *flight = &queue->flights[queue->started++ % MOST_PRODUCTS];
    flight->product = *first;
    flight->batch = queue->batches;
    read_factors(first, &flight->factors);
    multiply(flight, queue->sums);
}

void start_group_product(struct group_product *p) {
    const bool is_transposed = p->left_transposed || p->right_transposed;
    const bool has_type =
        p->type == TSR_F16 || p->type == TSR_BF16 || (p->type == TSR_I8 && !is_transposed);
    if (!has_type || p->columns < 64 || p->columns > MOST_COLUMNS || p->columns % 64)
        device_fault("there is no such product as the one at %s", p->place);
    if (blockDim.x % (GROUP_WARPS * LANES))
        device_fault("the block of the product at %s is not of whole groups", p->place);
    if (threadIdx.x % (GROUP_WARPS * LANES) == 0) count_call("mma of a group");
    warp_instruction(start, p, p->place);
}

static void commit(__attribute__((unused)) void *const *operands) { own_queue()->batches++; }

void commit_products_at(const char *place) { warp_instruction(commit, NULL, place); }

static void end_batches(void *const *operands) {
    static struct factors now;
    const unsigned pending = *(const int *)operands[0];
    struct queue *queue = own_queue();
    while (queue->ended != queue->started) {
        const struct flight *flight = &queue->flights[queue->ended % MOST_PRODUCTS];
        if (queue->batches - flight->batch <= pending) return;
        const int columns = flight->product.columns;
        read_factors(&flight->product, &now);
        if (memcmp(&now, &flight->factors, (size_t)(WARP_ROWS + columns) * ROW_BYTES) != 0)
            device_fault("a factor of the product at %s has changed before its wait",
                         flight->product.place);
        if (++queue->ended != queue->started) continue;
        for (int lane = 0; lane < LANES; lane++)
            memcpy(queue->registers[lane], queue->sums[lane], columns / 2 * sizeof(uint32_t));
        queue->has_begun = false;
    }
}

void await_products(int pending, const char *place) {
    warp_instruction(end_batches, &pending, place);
}

void abandon_products(void) {
    const struct queue *queue = own_queue();
    if (queue->ended != queue->started) device_fault("a warp ends with products in flight");
}
