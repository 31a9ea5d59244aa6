#include "level1_cases.h"

#include "harness/must.h"
#include "harness/random.h"
#include "level1/case.h"

#include <math.h>
#include <string.h>

static handle_chooser *choose_handle;

static void draw_gpu_setting(struct test_case *c, uint64_t *random) {
    c->entrance = NATIVE;
    c->device_scalars = random_between(random, 0, 1);
    c->given_workspace = random_between(random, 0, 1);
}

/* The bits of an ordinary case must not change with the addresses, increments or pointer mode. */
static const char *judge_vectors(struct test_case *c) {
    uint64_t random = hash_pair(c->seed, 9);
    const bool is_odd = random_between(&random, 0, 2) == 0;
    c->gpu = choose_handle(c->seed);
    draw_gpu_setting(c, &random);
    if (is_odd) draw_oddity(c, &random);
    const char *problem = try_case(c, NULL);
    if (problem || is_odd || c->data == INTEGERS) return problem;
    uint64_t digests[2];
    try_case(c, &digests[0]);
    draw_setting(c, &random);
    draw_gpu_setting(c, &random);
    try_case(c, &digests[1]);
    return digests[0] == digests[1] ? NULL : "other bits";
}

/* Each operand of rotg or rotmg has a row. */
enum { OPERANDS = 5, ROW_BYTES = 48, SETUP_BYTES = OPERANDS * ROW_BYTES };

static tsr_status set_up(tsr_handle h, enum type type, bool modified, char *rows) {
    void *v[OPERANDS];
    for (int i = 0; i < OPERANDS; i++) v[i] = rows + i * ROW_BYTES;
    if (modified)
        return type == TYPE_S ? tsr_srotmg(h, v[0], v[1], v[2], v[3], v[4])
                              : tsr_drotmg(h, v[0], v[1], v[2], v[3], v[4]);
    switch (type) {
    case TYPE_S: return tsr_srotg(h, v[0], v[1], v[2], v[3]);
    case TYPE_D: return tsr_drotg(h, v[0], v[1], v[2], v[3]);
    case TYPE_C: return tsr_crotg(h, v[0], v[1], v[2], v[3]);
    default: return tsr_zrotg(h, v[0], v[1], v[2], v[3]);
    }
}

/* Mostly positive, as rotmg's weights should be; ordinary, from anywhere in the range, or special.
 */
static long double draw_part(enum type type, uint64_t *random) {
    static const long double specials[] = {0, 0, 1, 0x1p24, INFINITY, NAN};
    const int64_t kind = random_between(random, 0, 9);
    const int64_t reach = kind < 5 ? 3 : is_single(type) ? 150 : 1075;
    const int power = (int)random_between(random, -reach, reach) - 52;
    const long double size =
        kind == 0 ? PICK(random, specials) : ldexpl(random_between(random, 1, 1LL << 53), power);
    return random_between(random, 0, 4) ? size : -size;
}

static bool same_reals(enum type type, const char *got, const char *wanted) {
    for (int64_t at = 0; at < SETUP_BYTES; at += real_bytes(type))
        if (memcmp(got + at, wanted + at, real_bytes(type)) != 0 &&
            !(isnan(number_load(real_type(type), got + at).re) &&
              isnan(number_load(real_type(type), wanted + at).re)))
            return false;
    return true;
}

/* Both back ends take the same steps, and level1_rotations holds the CPU's to the definitions. */
static bool sets_up_as_the_cpu_does(enum type type, bool modified, uint64_t seed) {
    _Alignas(16) char wanted[SETUP_BYTES], got[SETUP_BYTES];
    uint64_t random = seed;
    for (int64_t at = 0; at < SETUP_BYTES; at += real_bytes(type))
        number_store(real_type(type), (struct number){draw_part(type, &random), 0}, wanted + at);
    memcpy(got, wanted, sizeof got);
    tsr_handle h = choose_handle(seed);
    void *rows = got;
    const bool on_device = random_between(&random, 0, 1);
    if (set_up(NULL, type, modified, wanted) ||
        tsr_set_pointer_mode(h, on_device ? TSR_POINTER_MODE_DEVICE : TSR_POINTER_MODE_HOST) ||
        (on_device && (tsr_malloc(h, &rows, sizeof got) || tsr_upload(h, rows, got, sizeof got))) ||
        set_up(h, type, modified, rows) ||
        (on_device && (tsr_download(h, got, rows, sizeof got) || tsr_free(h, rows))))
        give_up(tsr_last_error());
    return same_reals(type, got, wanted);
}

static int count_wrong_setups(void) {
    enum { ROUTINES_THAT_SET_UP = TYPES + 2, DRAWS = 100 * ROUTINES_THAT_SET_UP };
    int failures = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        const int routine = draw % ROUTINES_THAT_SET_UP;
        if (sets_up_as_the_cpu_does(routine % TYPES, routine >= TYPES, hash_pair(1, draw)))
            continue;
        printf("FAILED: %c%s, draw %d\n", "sdcz"[routine % TYPES],
               routine < TYPES ? "rotg" : "rotmg", draw);
        failures++;
    }
    printf("%d cases of rotg and rotmg, %d failed\n", DRAWS, failures);
    return failures;
}

int run_level1(handle_chooser *choose, int argc, char **argv) {
    choose_handle = choose;
    const int status = run_vector_cases(argc, argv, 200, 10, judge_vectors);
    return status ? status : count_wrong_setups() > 0;
}
