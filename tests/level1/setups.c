/* rotg and rotmg on a CUDA handle, against the CPU's. */
#include "call.h"
#include "family.h"

#include "harness/must.h"

#include <math.h>
#include <string.h>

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
static bool sets_up_as_the_cpu_does(tsr_handle h, enum type type, bool modified, uint64_t seed) {
    _Alignas(16) char wanted[SETUP_BYTES], got[SETUP_BYTES];
    uint64_t random = seed;
    for (int64_t at = 0; at < SETUP_BYTES; at += real_bytes(type))
        number_store(real_type(type), (struct number){draw_part(type, &random), 0}, wanted + at);
    memcpy(got, wanted, sizeof got);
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

/* In turn: rotg in each type, and rotmg in the two real ones. */
void run_setup_case(struct run *run, int64_t index) {
    const int64_t routine = index % (TYPES + 2);
    const enum type type = routine % TYPES;
    const bool modified = routine >= TYPES;
    char problem[64];
    snprintf(problem, sizeof problem, "%c%s has other bits than on the CPU", "sdcz"[type],
             modified ? "rotmg" : "rotg");
    const uint64_t seed = hash_pair(run->selection.seed + 1, index);
    count_check(run, sets_up_as_the_cpu_does(run->gpu, type, modified, seed) ? NULL : problem);
}
