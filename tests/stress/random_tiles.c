/* Random calls on tiles, in which any argument may be absurd. A call is refused and writes nothing,
 * or it stays inside its outputs' buffers. What it writes there is the business of tests/tile. */
#include "guarded_rooms.h"
#include "harness/random.h"
#include "harness/runner.h"

#include <stdio.h>

enum { MOST_BYTES = 1 << 16, BLOCK = 32 };

static uint64_t state;
static struct target target;
static char noise[MOST_BYTES];
static struct {
    tsr_tile tiles[ROLES];
    struct block blocks[ROLES];
    int count;
    bool is_too_large; /* a tile is well formed, but no room would hold it */
} operands;

static int64_t between(int64_t low, int64_t high) { return random_between(&state, low, high); }

/* The value, but now and then one beside it, or near a power of two of either sign. */
static int64_t mostly(int64_t value) {
    if (between(0, 39)) return value;
    const uint64_t power = UINT64_C(1) << (between(0, 1) ? between(0, 63) : between(59, 63));
    const uint64_t centres[] = {value, power, -power};
    return (int64_t)(PICK(&state, centres) + between(-2, 2));
}

static int any_of(int count) { return (int)mostly(between(0, count - 1)); }
static tsr_type any_type(void) { return between(TSR_F32, TSR_E1M2); }
static int64_t any_size(void) { return mostly(between(0, 3) ? between(1, 40) : 0); }
static int64_t sum(int64_t a, int64_t b) { return (int64_t)((uint64_t)a + b); }
static int64_t blocks_in(int64_t size) { return size / BLOCK + (size % BLOCK > 0); }

static const tsr_tile *tile(tsr_type type, int64_t rows, int64_t cols, bool is_output) {
    tsr_tile *t = &operands.tiles[operands.count];
    t->type = (int)mostly(type);
    t->layout = any_of(TSR_ZZ2 + 1);
    t->rows = mostly(rows);
    t->cols = mostly(cols);
    t->pitch = mostly(tsr_tile_pitch(t->layout, t->rows, t->cols, any_of(3)));
    const int64_t bytes = tsr_tile_bytes(t);
    operands.is_too_large |= bytes > MOST_BYTES;
    const struct upload upload = {.bytes = noise,
                                  .size = bytes < 0 || bytes > MOST_BYTES ? 0 : bytes,
                                  .placement = between(AT_START, AT_END),
                                  .writable = is_output};
    operands.blocks[operands.count] = target.upload(&upload);
    t->data = between(0, 99) ? operands.blocks[operands.count].data : NULL;
    operands.count++;
    return between(0, 199) ? t : NULL;
}

static tsr_status move(int64_t m, int64_t n) {
    const int64_t row = mostly(between(0, 9)), col = mostly(between(0, 9));
    const bool inserts = between(0, 1);
    const tsr_tile *part = tile(any_type(), m, n, !inserts);
    const tsr_tile *whole = tile(any_type(), sum(m, row), sum(n, col), inserts);
    if (operands.is_too_large) return TSR_NOT_SUPPORTED;
    return inserts ? tsr_tile_insert(NULL, whole, row, col, part, any_of(2))
                   : tsr_tile_extract(NULL, part, whole, row, col, any_of(2));
}

static tsr_status fill_or_copy(int64_t m, int64_t n) {
    const tsr_tile *to = tile(any_type(), m, n, true), *from = tile(any_type(), m, n, false);
    if (operands.is_too_large) return TSR_NOT_SUPPORTED;
    return between(0, 1) ? tsr_tile_fill(NULL, to, 1.5, any_of(2))
                         : tsr_tile_copy(NULL, to, from, any_of(2));
}

static tsr_status scale(int64_t m, int64_t n) {
    static const tsr_type narrow_types[] = {TSR_E4M3, TSR_E5M2, TSR_E2M1};
    const bool splits = between(0, 1);
    const tsr_axis axis = any_of(2);
    const tsr_tile *wide = tile(any_type(), m, n, !splits);
    const tsr_tile *narrow = tile(PICK(&state, narrow_types), m, n, splits);
    const tsr_tile *scales = tile(TSR_E8M0, axis ? n : m, blocks_in(axis ? m : n), splits);
    if (operands.is_too_large) return TSR_NOT_SUPPORTED;
    return splits ? tsr_tile_quantize(NULL, narrow, scales, wide, axis, any_of(2))
                  : tsr_tile_dequantize(NULL, wide, narrow, scales, axis, any_of(2));
}

static tsr_status multiply(int64_t m, int64_t n) {
    const int64_t k = any_size();
    tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
    options.size = between(0, 39) ? sizeof options : (size_t)between(0, sizeof options);
    options.alpha = (float)between(0, 2);
    options.beta = (float)between(0, 2);
    options.row = mostly(between(0, 3));
    options.col = mostly(between(0, 3));
    options.activation = any_of(2);
    options.overflow = any_of(2);
    const tsr_tile *c = tile(any_type(), sum(m, options.row), sum(n, options.col), true);
    const tsr_tile *a = tile(any_type(), m, k, false), *b = tile(any_type(), k, n, false);
    const int64_t scaled = between(0, 5);
    if (scaled == 0) options.a_scales = tile(TSR_E8M0, m, blocks_in(k), false);
    if (scaled == 1) options.b_scales = tile(TSR_E8M0, n, blocks_in(k), false);
    return operands.is_too_large ? TSR_NOT_SUPPORTED : tsr_tile_matmul(NULL, c, a, b, &options);
}

static long accepted, refused;

static void run_case(struct run *run, int64_t index) {
    static tsr_status (*const calls[])(int64_t, int64_t) = {move, fill_or_copy, scale, multiply};
    state = hash_pair(hash_pair(run->selection.seed, 0), index);
    memset(&operands, 0, sizeof operands);
    const int64_t which = between(0, COUNT(calls) - 1);
    const int64_t m = any_size();
    const int64_t n = any_size();
    const tsr_status status = calls[which](m, n);
    const bool is_clean_refusal = status == TSR_INVALID_ARGUMENT && rooms_are_untouched();
    for (int i = 0; i < operands.count; i++) target.release(&operands.blocks[i]);
    if (operands.is_too_large) return;

    if (status == TSR_SUCCESS)
        accepted++;
    else
        refused++;
    char problem[PROBLEM_SIZE];
    snprintf(problem, sizeof problem, "no clean refusal: %s", tsr_last_error());
    count_check(run, status == TSR_SUCCESS || is_clean_refusal ? NULL : problem);
}

static const char *suite_name(int64_t suite) { return suite == 0 ? "random" : NULL; }

static void run_suite(struct run *run, __attribute__((unused)) int64_t suite) {
    const int64_t calls = sample_size(&run->selection, run->options->calls);
    tsr_set_num_threads(NULL, threads_for(run, 0));
    for (int64_t index = 0; accepted + refused < calls && wants_more_cases(run); index++)
        if (begin_case(run, 0)) run_case(run, index);
    printf("%ld calls accepted and %ld refused\n", accepted, refused);
}

int main(int argc, char **argv) {
    const struct family family = {
        .selection = EVERY_CASE, .calls = 100000, .suite_name = suite_name, .run_suite = run_suite};
    for (int i = 0; i < MOST_BYTES; i++) noise[i] = (char)hash_pair(0, i);
    target = guarded_rooms_target();
    return run_on_target(&family, &target, argc, argv);
}
