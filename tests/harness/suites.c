#include "suites.h"

#include "random.h"
#include "sizes.h"
#include "values.h"

#define R(routine) (UINT64_C(1) << (routine))
#define DENSE (R(SYMV) | R(SYMV_INTO) | R(TRMV) | R(TRMV_INTO))
#define BANDED (R(TBMV) | R(TBMV_INTO) | R(TBMV_DIA))
#define PRODUCTS (R(SYMM) | R(HEMM))
#define PACKED_MV (R(SPMV) | R(HPMV) | R(TPMV) | R(COMPLEX_SYMV))
#define BAND_MV (R(GBMV) | R(SBMV) | R(HBMV))
#define DENSE_SV (R(TRSV) | R(TPSV))
#define WHOLE_RANK (R(GER) | R(GERU) | R(GERC))
#define HALF_RANK (R(SYR) | R(HER) | R(SYR2) | R(HER2) | R(SPR) | R(HPR) | R(SPR2) | R(HPR2))
#define HALF_MM (R(GEMMTR) | R(SYRK) | R(HERK) | R(SYR2K) | R(HER2K) | R(SYRKX) | R(HERKX))
#define TRIANGULAR_MM (R(TRMM) | R(TRMM_INTO))
enum { ALL_TYPES = (1 << TYPES) - 1 };

/* For each routine and type, each of the shapes is drawn with so many combinations of flags.
 * The CPU leaves out the suites whose names start with "device". */
static const struct suite {
    const char *name;
    size_maker *make_sizes;
    uint64_t routines, types;
    int64_t shapes, flags;
} suites[] = {
    {"dense_small", dense_small, DENSE, ALL_TYPES, 48, ALL_FLAGS},
    {"dense_medium", dense_medium, DENSE, ALL_TYPES, 4, ALL_FLAGS},
    {"dense_large", dense_large, DENSE, ALL_TYPES, 2, 1},
    {"band_small", band_small, BANDED, ALL_TYPES, 38, ALL_FLAGS},
    {"band_narrow", band_narrow, BANDED, ALL_TYPES, 18, ALL_FLAGS},
    {"band_narrow_more", band_narrow, BANDED, ALL_TYPES, 68, 1},
    {"band_long", band_long, BANDED, ALL_TYPES, 4, ALL_FLAGS},
    {"band_wide", band_wide, BANDED, ALL_TYPES, 2, 3},
    {"band_huge", band_huge, BANDED, ALL_TYPES, 2, 1},
    {"product_small", product_small, PRODUCTS, ALL_TYPES, 70, 8},
    {"product_blocked", product_blocked, PRODUCTS, ALL_TYPES, 3, 4},
    {"product_skinny", product_skinny, PRODUCTS, ALL_TYPES, 6, 4},
    {"product_wide", product_wide, PRODUCTS, ALL_TYPES, 2, 4},
    {"product_large", product_large, PRODUCTS, ALL_TYPES, 2, 1},
    {"product_huge", product_huge, R(SYMM), 1 << TYPE_S, 1, 1},
    {"device_dense_huge", dense_huge, R(SYMV) | R(TRMV), 1 << TYPE_D, 1, 1},
    {"device_band_huge", band_long_and_wide, R(TBMV) | R(TBMV_INTO), ALL_TYPES, 2, 2},

    {"dense_packed_small", dense_small, PACKED_MV, ALL_TYPES, 48, 6},
    {"dense_packed_medium", dense_medium, PACKED_MV, ALL_TYPES, 4, 3},
    {"dense_packed_large", dense_large, PACKED_MV, ALL_TYPES, 1, 2},
    {"dense_general_tiny", general_tiny, R(GEMV), ALL_TYPES, 21, 18},
    {"dense_general_small", general_small, R(GEMV), ALL_TYPES, 135, 3},
    {"dense_general_medium", general_medium, R(GEMV), ALL_TYPES, 8, 3},
    {"dense_general_thin", general_thin, R(GEMV), ALL_TYPES, 16, 3},
    {"dense_general_long", general_long, R(GEMV), ALL_TYPES, 2, 3},
    {"dense_general_tall", general_tall, R(GEMV), ALL_TYPES, 1, 3},
    {"dense_general_large", general_large, R(GEMV), ALL_TYPES, 2, 2},
    {"band_other_small", band_small, BAND_MV, ALL_TYPES, 38, 9},
    {"band_other_narrow", band_narrow, BAND_MV, ALL_TYPES, 18, 6},
    {"band_other_by_rows", band_by_rows, BAND_MV, ALL_TYPES, 66, 1},
    {"band_other_long", band_long, BAND_MV, ALL_TYPES, 4, 4},
    {"band_other_wide", band_wide, BAND_MV, ALL_TYPES, 2, 3},
    {"band_other_huge", band_huge, BAND_MV, ALL_TYPES, 1, 1},

    {"solve_dense_small", dense_small, DENSE_SV, ALL_TYPES, 48, ALL_FLAGS},
    {"solve_dense_medium", dense_medium, DENSE_SV, ALL_TYPES, 4, 6},
    {"solve_dense_large", dense_large, DENSE_SV, ALL_TYPES, 2, 2},
    {"solve_band_small", band_small, R(TBSV), ALL_TYPES, 38, ALL_FLAGS},
    {"solve_band_narrow", band_narrow, R(TBSV), ALL_TYPES, 36, 6},
    {"solve_band_long", band_long, R(TBSV), ALL_TYPES, 2, ALL_FLAGS},
    {"solve_band_wide", band_wide, R(TBSV), ALL_TYPES, 2, 3},
    {"solve_band_widest", band_widest, R(TBSV), ALL_TYPES, 1, 2},
    {"solve_matrix_tiny", product_tiny, R(TRSM), ALL_TYPES, 20, 24},
    {"solve_matrix_small", product_small, R(TRSM), ALL_TYPES, 70, 8},
    {"solve_matrix_blocked", product_blocked, R(TRSM), ALL_TYPES, 3, 8},
    {"solve_matrix_skinny", product_skinny, R(TRSM), ALL_TYPES, 4, 6},
    {"solve_matrix_wide", product_wide, R(TRSM), ALL_TYPES, 2, 6},
    {"solve_matrix_large", product_large, R(TRSM), ALL_TYPES, 1, 2},

    {"update_whole_tiny", general_tiny, WHOLE_RANK, ALL_TYPES, 21, 6},
    {"update_whole_small", general_small, WHOLE_RANK, ALL_TYPES, 135, 1},
    {"update_whole_medium", general_medium, WHOLE_RANK, ALL_TYPES, 8, 1},
    {"update_whole_thin", general_thin, WHOLE_RANK, ALL_TYPES, 12, 1},
    {"update_whole_long", general_long, WHOLE_RANK, ALL_TYPES, 2, 1},
    {"update_whole_large", general_large, WHOLE_RANK, ALL_TYPES, 1, 1},
    {"update_half_small", dense_small, HALF_RANK, ALL_TYPES, 48, 4},
    {"update_half_medium", dense_medium, HALF_RANK, ALL_TYPES, 4, 2},
    {"update_half_large", dense_long, HALF_RANK, ALL_TYPES, 1, 1},
    {"update_matrix_tiny", general_tiny, HALF_MM | R(GEMMT), ALL_TYPES, 21, 9},
    {"update_matrix_small", general_small, HALF_MM, ALL_TYPES, 135, 1},
    {"update_matrix_medium", general_medium, HALF_MM, ALL_TYPES, 4, 2},
    {"update_matrix_deep", general_deep, HALF_MM, ALL_TYPES, 4, 2},
    {"update_matrix_blocked", general_blocked, HALF_MM, ALL_TYPES, 2, 3},
    {"update_matrix_large", general_large, HALF_MM, ALL_TYPES, 1, 1},

    {"product_general_tiny", general_tiny, R(GEMM), ALL_TYPES, 21, 27},
    {"product_general_small", general_small, R(GEMM), ALL_TYPES, 135, 4},
    {"product_general_medium", general_medium, R(GEMM), ALL_TYPES, 4, 5},
    {"product_general_thin", general_thin, R(GEMM), ALL_TYPES, 4, 5},
    {"product_general_skinny", general_skinny, R(GEMM), ALL_TYPES, 12, 9},
    {"product_general_deep", general_deep, R(GEMM), ALL_TYPES, 4, 9},
    {"product_general_blocked", general_blocked, R(GEMM), ALL_TYPES, 2, 9},
    {"product_general_long", general_long, R(GEMM), ALL_TYPES, 2, 1},
    {"product_general_large", general_large, R(GEMM), ALL_TYPES, 2, 1},
    {"product_general_dots", general_skinny_and_deep, R(GEMM), ALL_TYPES, 1, 4},
    {"product_general_deepest", general_deepest, R(GEMM), 1 << TYPE_S, 1, 3},
    {"product_general_widest", general_widest, R(GEMM), 1 << TYPE_Z, 1, 3},
    {"product_triangular_tiny", product_tiny, TRIANGULAR_MM, ALL_TYPES, 20, 12},
    {"product_triangular_small", product_small, TRIANGULAR_MM, ALL_TYPES, 70, 4},
    {"product_triangular_blocked", product_blocked, TRIANGULAR_MM, ALL_TYPES, 3, 4},
    {"product_triangular_skinny", product_skinny, TRIANGULAR_MM, ALL_TYPES, 4, 3},
    {"product_triangular_wide", product_wide, TRIANGULAR_MM, ALL_TYPES, 2, 4},
    {"product_triangular_large", product_large, TRIANGULAR_MM, ALL_TYPES, 1, 2},
};

/* A CPU runs the suites on each instruction set, so it takes a part of the cases that are much like
 * others: those of a routine's second form, and large ones of which a suite has many. */
static uint64_t one_in(const struct suite *suite, const struct test_case *c) {
    enum { LARGE_BYTES = 128 << 10 };
    if (traits_of(c)->into && c->routine != TBMV_DIA) return 3;
    const int64_t draws = suite->shapes * suite->flags;
    if (draws < 6 || bytes_of(c) < LARGE_BYTES) return 1;
    return draws < 12 ? 2 : 3;
}

static void visit_routine(const struct selection *selection, const struct suite *suite,
                          struct test_case base, case_visitor *visit, void *context) {
    uint64_t stream = hash_pair(selection->seed, suite - suites);
    stream = hash_pair(stream, base.routine * TYPES + base.type);
    const int64_t first_flags = random_between(&stream, 0, FLAG_CYCLE - 1);
    for (int64_t draw = 0; draw < sample_rounds(selection) * suite->shapes * suite->flags; draw++) {
        uint64_t random = hash_pair(stream, draw);
        if (!is_in_sample(selection, &random)) continue;
        struct test_case c = base;
        set_flags(&c, first_flags + draw);
        suite->make_sizes(&c, draw / suite->flags % suite->shapes, &random);
        if (c.routine == GBMV) split_band(&c, &random);
        if (selection->cpu && hash_pair(random, 1) % one_in(suite, &c)) continue;
        draw_strides(&c, &random);
        draw_numbers(&c, &random);
        if (selection->cpu)
            draw_cpu_settings(&c, &random);
        else
            draw_device_settings(&c, &random);
        draw_conjugates(&c, &random);
        if (work_of(&c) <= selection->max_work) visit(&c, context);
    }
}

const char *matrix_suite_name(int64_t suite) {
    return suite < COUNT(suites) ? suites[suite].name : NULL;
}

void for_each_case_of_suite(const struct selection *selection, int64_t suite, case_visitor *visit,
                            void *context) {
    const struct suite *s = &suites[suite];
    if (selection->cpu && starts_with(s->name, "device")) return;
    for (enum routine routine = 0; routine < ALL_ROUTINES; routine++) {
        for (enum type type = 0; type < TYPES; type++) {
            const struct test_case base = plain_case(routine, type, 0);
            if (s->routines & R(routine) && s->types & 1U << type && case_exists(&base))
                visit_routine(selection, s, base, visit, context);
        }
    }
}

void for_each_case(const struct selection *selection, case_visitor *visit, void *context) {
    for (int64_t suite = 0; suite < COUNT(suites); suite++)
        if (selects_suite(selection, suites[suite].name))
            for_each_case_of_suite(selection, suite, visit, context);
}
