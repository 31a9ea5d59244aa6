/* One case as it runs: its random draws, its memory, its calls and its verdict. */
#pragma once

#include "harness/random.h"
#include "harness/runner.h"
#include "harness/target.h"
#include "matrix.h"

#include <stdio.h>

enum size_class {
    SMALL,
    SKINNY,
    LARGE,
    NIBBLES,       /* enough to cut into tasks, with a destination of 4-bit elements */
    BEYOND_CACHES, /* for a destination of 32-bit elements */
    SPREAD_OUT     /* small, with pitches of gigabytes */
};

/* A moved element takes about as long as this many multiply-adds. */
enum { WORK_OF_ELEMENT = 10 };

struct trial {
    const struct run *run;
    const struct target *target;
    int64_t index, max_work;
    uint64_t random;
    enum size_class size;
    bool is_round; /* its sizes, offsets and addresses are round numbers */
    bool wants_digest, shows_calls, left_out, lacks_table;
    uint64_t digest;
    char latest_call[600], problem[PROBLEM_SIZE];
    int allocations;
    void *allocation[64];
};

/* Zeroed, and freed when the case ends. */
void *trial_allocate(struct trial *t, int64_t count, size_t size);
void free_trial_memory(struct trial *t);
/* Leaves the case out if it is not. */
bool is_affordable(struct trial *t, int64_t work);
/* Keeps the case's first problem, and returns false. */
__attribute__((format(printf, 2, 3))) bool reject(struct trial *t, const char *format, ...);
__attribute__((format(printf, 2, 3))) bool add_to_problem(struct trial *t, const char *format, ...);
/* That an element has this code, or is NaN if that is. */
bool expect_code(struct trial *t, const struct matrix *m, int64_t i, int64_t j, uint32_t code);

static inline int64_t draw(struct trial *t, int64_t low, int64_t high) {
    return random_between(&t->random, low, high);
}
static inline bool one_in(struct trial *t, int64_t n) { return draw(t, 1, n) == 1; }
/* f32 once in so many times, and otherwise any. */
static inline tsr_type draw_type(struct trial *t, int64_t odds) {
    return one_in(t, odds) ? TSR_F32 : draw(t, 0, REF_FORMATS - 1);
}
/* The same for a destination, unless the size class decides. */
static inline tsr_type draw_output_type(struct trial *t, int64_t odds) {
    if (t->size == NIBBLES) return draw(t, TSR_E2M1, TSR_E1M2);
    return t->size == BEYOND_CACHES ? TSR_F32 : draw_type(t, odds);
}
/* From 1 to about `most`, and often beside a multiple of a power of two. */
int64_t draw_size(struct trial *t, int64_t most);
/* The rows and columns of something to move, by the size class. False if it is unaffordable. */
bool draw_shape(struct trial *t, int64_t *rows, int64_t *cols);

/* A region of this size in any layout, with any pitch, amid random bytes. With `inside`, it lies
 * anywhere in a larger tile. */
struct matrix draw_matrix(struct trial *t, tsr_type type, int64_t rows, int64_t cols, bool inside);
struct matrix draw_matrix_in(struct trial *t, tsr_layout layout, tsr_type type, int64_t rows,
                             int64_t cols, bool inside);

enum tile_routine { INSERT, EXTRACT, COPY, FILL, QUANTIZE, DEQUANTIZE, MATMUL };
/* A product's C is DST, and its A is SRC. */
enum tile_role { DST, SRC, SCALES, FACTOR_B, SCALES_OF_B, COLUMN_SCALES, BIAS, TILE_ROLES };

struct tile_call {
    enum tile_routine routine;
    struct matrix operand[TILE_ROLES]; /* absent ones have null data */
    tsr_overflow overflow;
    tsr_axis axis;
    tsr_scale_rule rule;
    tsr_fill_part part;
    tsr_activation activation;
    double value;
    float alpha, beta;
    bool has_special_values; /* so that a product may raise flags */
    enum mode mode;
    int threads;
};

/* Without operands, and with random options, threads and floating-point modes. */
struct tile_call draw_call(struct trial *t, enum tile_routine routine);
/* Runs the call on the target, and leaves the results in its operands. It must succeed, change
 * nothing outside its outputs' regions, and keep the floating-point modes and flags. */
bool run_call(struct trial *t, const struct tile_call *call);
/* If set, each call of run_call goes through it. */
extern void (*around_tile_call)(void (*call)(void));

/* Sends standard error to a file, and later restores it and compares what the file has got. */
struct capture {
    FILE *file;
    int standard_error;
};
struct capture capture_log(void);
void expect_log(struct trial *t, struct capture capture, const char *expected);

/* Notes the modes and flags, and later checks that the modes and those flags have stayed. */
struct float_state {
    uint64_t controls;
    int flags;
};
struct float_state enter_mode(enum mode mode, bool raises_flags);
bool leave_mode(struct trial *t, struct float_state entered, int flags);
