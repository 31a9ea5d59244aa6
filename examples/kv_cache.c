/* Appends rows to a cache in the NZ layout, and multiplies by it as it grows. After `make`:
 *
 *   cc examples/kv_cache.c -Iinclude build/lib/libtessera.a -lm -pthread -o cache && ./cache */
#include <stdio.h>
#include <stdlib.h>
#include <tessera.h>

enum { CAPACITY = 1024, WIDTH = 64, TOKENS = 4 };

static void check(tsr_status status) {
    if (status == TSR_SUCCESS) return;
    fprintf(stderr, "%s\n", tsr_last_error());
    exit(1);
}

int main(void) {
    /* The pitch is that of the full cache, so a row never moves. Only `rows` grows. */
    const int64_t pitch = tsr_tile_pitch(TSR_NZ, CAPACITY, WIDTH, TSR_PITCH_COMPACT);
    tsr_tile keys = {NULL, TSR_E4M3, TSR_NZ, 0, WIDTH, pitch};
    keys.data = malloc(tsr_tile_bytes(&keys));

    float key[WIDTH], query[WIDTH], scores[CAPACITY];
    const tsr_tile key_row = {key, TSR_F32, TSR_ND, 1, WIDTH, WIDTH};
    const tsr_tile query_row = {query, TSR_F32, TSR_ND, 1, WIDTH, WIDTH};
    const tsr_tile score_row = {scores, TSR_F32, TSR_ND, 1, CAPACITY, CAPACITY};
    tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
    options.alpha = 0.125F; /* 1 / sqrt(WIDTH) */

    for (int token = 0; token < TOKENS; token++) {
        for (int j = 0; j < WIDTH; j++) {
            key[j] = (float)(token + j % 2);
            query[j] = 1.0F / (float)(1 << token);
        }

        /* The insert rounds the new row to 8 bits, and shares it out over the strips. */
        keys.rows++;
        check(tsr_tile_insert(NULL, &keys, token, 0, &key_row, TSR_OVERFLOW_SATURATE));

        /* scores = alpha query keys'. The transpose of NZ is ZN, over the same bytes. */
        const tsr_tile transposed = {keys.data, keys.type, TSR_ZN, keys.cols, keys.rows, pitch};
        check(tsr_tile_matmul(NULL, &score_row, &query_row, &transposed, &options));

        printf("scores =");
        for (int i = 0; i < keys.rows; i++) printf(" %g", scores[i]);
        printf("\n");
    }
    free(keys.data);
    return 0;
}
