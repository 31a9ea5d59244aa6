/* A model of WMMA. A fragment's elements are scattered over the lanes, differently for each use,
 * and a call needs its whole warp, with the same arguments in every lane. */
#include "internal.h"

#include <math.h>
#include <sanitizer/asan_interface.h>
#include <string.h>

enum { SIDE = 16, ELEMENTS = SIDE * SIDE, MARK = 0x5eed00 };

static int place_of(enum fragment_use use, int element) {
    const int lane = (int)(threadIdx.x % LANES);
    return ((lane * LANE_ELEMENTS + element) * (37 + 46 * (int)use) + 91) % ELEMENTS;
}

static int mark_of(enum fragment_use use, tsr_type type) { return MARK + (int)(16 * use + type); }
static tsr_type sum_type(bool in_integers) { return in_integers ? TSR_I32 : TSR_F32; }

static void require(const struct fragment *f, enum fragment_use use, tsr_type type,
                    const char *place) {
    if (f->mark != mark_of(use, type))
        device_fault("a fragment at %s was never set, or is of another type", place);
}

/* Waits for the warp, and checks the matrix that it names. */
static void meet_at_matrix(const void *start, int pitch, int bytes, bool by_columns,
                           const char *place) {
    static struct matrix {
        const void *start;
        int pitch, bytes;
        bool by_columns;
    } offers[2][LANES];
    struct matrix *all = offers[warp_round() % 2];
    all[threadIdx.x % LANES] = (struct matrix){start, pitch, bytes, by_columns};
    warp_meet(place);
    if (all->start != start || all->pitch != pitch || all->bytes != bytes ||
        all->by_columns != by_columns)
        device_fault("the lanes of a warp name different matrices at %s", place);
    if ((uintptr_t)start % 32)
        device_fault("the matrix at %s is misaligned, must be aligned to 32 bytes", place);
    if (pitch < SIDE || pitch * bytes % 16)
        device_fault("the pitch at %s is %d, must be a row or more, and a multiple of 16 bytes",
                     place, pitch);
    if (threadIdx.x % LANES == 0 &&
        __asan_region_is_poisoned((void *)start, (size_t)((SIDE - 1) * pitch + SIDE) * bytes))
        device_fault("the matrix at %s reaches outside its memory", place);
}

static float value_of_half(tsr_type type, const void *half) {
    uint16_t code = 0;
    memcpy(&code, half, sizeof code);
    if (type == TSR_F16) return float_of_f16(code);
    const uint32_t bits = (uint32_t)code << 16;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

float float_of_f16(uint16_t code) {
    const int exponent = code >> 10 & 31, mantissa = code & 1023;
    const float size = exponent == 31 ? (mantissa ? NAN : INFINITY)
                       : exponent == 0
                           ? (float)mantissa * 0x1p-24F
                           : (float)(1024 + mantissa) * 0x1p-25F * (float)(1 << exponent);
    return code >> 15 ? -size : size;
}

void warp_load(tsr_type type, enum fragment_use use, struct fragment *f, bool by_columns,
               const void *from, int pitch, const char *place) {
    if (type != TSR_F16 && type != TSR_BF16 && type != TSR_I8)
        device_fault("the type at %s is %d, must be f16, bf16 or i8", place, type);
    const int bytes = type == TSR_I8 ? 1 : 2;
    meet_at_matrix(from, pitch, bytes, by_columns, place);
    f->mark = mark_of(use, type);
    for (int e = 0; e < LANE_ELEMENTS; e++) {
        const int i = place_of(use, e) / SIDE, j = place_of(use, e) % SIDE;
        const int8_t *at =
            (const int8_t *)from + (by_columns ? j * pitch + i : i * pitch + j) * bytes;
        f->hidden[e].real = type == TSR_I8 ? (float)*at : value_of_half(type, at);
    }
}

void warp_clear(bool in_integers, struct fragment *c, const char *place) {
    warp_meet(place);
    *c = (struct fragment){.mark = mark_of(SUM_FRAGMENT, sum_type(in_integers))};
}

void warp_multiply(tsr_type type, struct fragment *c, const struct fragment *a,
                   const struct fragment *b, const char *place) {
    static float offers[2][2][ELEMENTS];
    float *left = offers[warp_round() % 2][0], *right = offers[warp_round() % 2][1];
    require(a, LEFT_FRAGMENT, type, place);
    require(b, RIGHT_FRAGMENT, type, place);
    require(c, SUM_FRAGMENT, sum_type(type == TSR_I8), place);
    if (threadIdx.x == 0) count_call("wmma");
    for (int e = 0; e < LANE_ELEMENTS; e++) {
        left[place_of(LEFT_FRAGMENT, e)] = a->hidden[e].real;
        right[place_of(RIGHT_FRAGMENT, e)] = b->hidden[e].real;
    }
    warp_meet(place);
    for (int e = 0; e < LANE_ELEMENTS; e++) {
        const int i = place_of(SUM_FRAGMENT, e) / SIDE, j = place_of(SUM_FRAGMENT, e) % SIDE;
        double sum = 0;
        for (int k = 0; k < SIDE; k++) sum += (double)left[i * SIDE + k] * right[k * SIDE + j];
        if (type == TSR_I8)
            c->hidden[e].integer += (int32_t)sum;
        else
            c->hidden[e].real = (float)(sum + c->hidden[e].real);
    }
}

void warp_store(bool in_integers, void *to, int pitch, const struct fragment *c,
                const char *place) {
    require(c, SUM_FRAGMENT, sum_type(in_integers), place);
    meet_at_matrix(to, pitch, sizeof(uint32_t), false, place);
    for (int e = 0; e < LANE_ELEMENTS; e++) {
        const int at = place_of(SUM_FRAGMENT, e);
        memcpy((uint32_t *)to + at / SIDE * pitch + at % SIDE, &c->hidden[e], sizeof(uint32_t));
    }
}
