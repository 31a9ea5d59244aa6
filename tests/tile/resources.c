/* Tiles on 48 KiB of stack, without memory or threads, and with little scratch memory.
 *
 *   tile_resources stack|scarce ARGUMENTS...   the cases of `tiles`, under that shortage
 *   tile_resources scratch */
#include "behaviour/scarcity.h"
#include "family.h"
#include "harness/must.h"
#include "trial.h"

enum { SIDE = 4096, MIB = 1 << 20, MOST_SCRATCH = 24 * MIB /* such a square is 64 in f32 */ };

static void call_without_anything(void (*call)(void)) {
    const int denied = scarcity.denied;
    scarcity.denied = denied | DENY_HEAP;
    run_on_small_stack(call);
    scarcity.denied = denied;
}

static tsr_tile zeros(tsr_type type, tsr_layout layout, int64_t rows, int64_t cols) {
    tsr_tile tile = {NULL, type, layout, rows, cols, 0};
    tile.pitch = ref_least_pitch(&tile);
    tile.data = must_allocate(ref_tile_bytes(&tile), 1);
    return tile;
}

static int multiply(tsr_type type, tsr_layout layout, int64_t m, int64_t n, int64_t k) {
    const tsr_tile c = zeros(TSR_BF16, TSR_NZ, m, n);
    const tsr_tile a = zeros(type, layout, m, k), b = zeros(type, layout, k, n);
    const int failed = tsr_tile_matmul(NULL, &c, &a, &b, NULL) != TSR_SUCCESS;
    free(a.data);
    free(b.data);
    free(c.data);
    return failed;
}

/* No call makes a widened copy of a large A, B, C or source. */
static int measure_scratch(void) {
    static const int64_t shapes[][3] = {{1, SIDE, SIDE},
                                        {48, SIDE, SIDE},
                                        {SIDE, 48, SIDE},
                                        {SIDE, SIDE, 32},
                                        {100, 100, 30 * SIDE}};
    tsr_set_num_threads(NULL, 1);
    int failures = 0;
    for (int64_t i = 0; i < COUNT(shapes); i++) {
        failures += multiply(TSR_E4M3, TSR_NZ, shapes[i][0], shapes[i][1], shapes[i][2]);
        failures += multiply(TSR_I8, TSR_DN, shapes[i][0], shapes[i][1], shapes[i][2]);
    }
    const tsr_tile wide = zeros(TSR_F16, TSR_DN, SIDE, SIDE),
                   narrow = zeros(TSR_E2M1, TSR_NZ, SIDE, SIDE);
    const tsr_tile scales = zeros(TSR_E8M0, TSR_ZZ2, SIDE, SIDE / 32);
    failures += tsr_tile_copy(NULL, &narrow, &wide, 0) != TSR_SUCCESS;
    failures += tsr_tile_quantize(NULL, &narrow, &scales, &wide, 0, 0) != TSR_SUCCESS;
    failures += tsr_tile_dequantize(NULL, &wide, &narrow, &scales, 0, 0) != TSR_SUCCESS;
    free(wide.data);
    free(narrow.data);
    free(scales.data);
    printf("%d calls failed; at most %.1f MiB were mapped\n", failures,
           (double)scarcity.most_mapped / MIB);
    return failures || scarcity.most_mapped == 0 || scarcity.most_mapped > MOST_SCRATCH;
}

int main(int argc, char **argv) {
    const char *shortage = argc > 1 ? argv[1] : "";
    if (strcmp(shortage, "scratch") == 0) return measure_scratch();
    const bool is_scarce = strcmp(shortage, "scarce") == 0;
    if (!is_scarce && strcmp(shortage, "stack") != 0) {
        fprintf(stderr, "usage: %s scratch, or stack or scarce and the arguments of tiles\n",
                argv[0]);
        return EXIT_USAGE;
    }
    /* Denied all along, so that no call finds scratch memory to reuse. */
    if (is_scarce) scarcity.denied = DENY_MAPPINGS | DENY_THREADS;
    around_tile_call = is_scarce ? call_without_anything : run_on_small_stack;
    char program[4096];
    snprintf(program, sizeof program, "%s %s", argv[0], shortage);
    argv[1] = program;
    const struct target on_heap = frugal_target(DENY_NOTHING);
    const struct family family = tile_family();
    const int status = run_on_target(&family, &on_heap, argc - 1, argv + 1);
    if (status != EXIT_SUCCESS || !is_scarce || scarcity.refusals > 0) return status;
    fputs("FAILED: no case asked for memory or a thread\n", stderr);
    return EXIT_FAILURE;
}
