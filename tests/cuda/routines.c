/* Which routines a CUDA handle runs, and what becomes of the others. */
#include "fixture.h"
#include "harness/draw.h"

#include <stdio.h>

static bool runs_on_gpu(enum routine routine) {
    return routine < GPU_ROUTINES || routine == SBMV || routine == HBMV ||
           routine_traits[routine].level3;
}

static void check_unsupported(tsr_handle h, struct test_case c) {
    struct product p;
    char symbol[SYMBOL_SIZE], message[128];
    product_init(&p, h, c);
    call_symbol(&p.call, symbol);
    snprintf(message, sizeof message,
             "%s: h is a CUDA handle, must be a CPU one: the GPU lacks this routine", symbol);
    stand_in_forget_calls();
    assert_status(call_library(&p.call), TSR_NOT_SUPPORTED, message);
    assert_int_equal(stand_in_calls("cu"), 0);
    assert_unwritten(&p);
    product_free(&p);
}

/* The host cannot read the stand-in's memory, so a look at a scalar or an operand would crash. */
TEST(a_routine_that_the_gpu_lacks_says_so_and_touches_nothing) {
    tsr_handle h = new_handle(0);
    for (enum routine routine = 0; routine < ALL_ROUTINES; routine++) {
        for (enum type type = 0; type < TYPES && !runs_on_gpu(routine); type++) {
            struct test_case c = plain_case(routine, type, 5);
            c.k = 2;
            for (; c.device_scalars < 2 && case_exists(&c); c.device_scalars++)
                check_unsupported(h, c);
        }
    }
    assert_ok(tsr_destroy(h));
}

TEST(level_1_is_not_supported) {
    tsr_handle h = new_handle(0);
    double *x = new_memory(h, 16 * sizeof *x), *y = x + 8;
    assert_ok(tsr_set_pointer_mode(h, TSR_POINTER_MODE_DEVICE));
    stand_in_forget_calls();
    const tsr_status statuses[] = {
        tsr_dcopy(h, 2, x, 1, y, 1),
        tsr_dswap(h, 2, x, 1, y, 1),
        tsr_dscal(h, 2, x, y, 1),
        tsr_daxpy(h, 2, x, x, 1, y, 1),
        tsr_daxpby(h, 2, x, x, 1, x, y, 1),
        tsr_ddot(h, 2, x, 1, x, 1, y),
        tsr_ddot(h, 0, x, 1, x, 1, y),
        tsr_dsdot(h, 2, (float *)x, 1, (float *)x, 1, y),
        tsr_dasum(h, 2, x, 1, y),
        tsr_dnrm2(h, 2, x, 1, y),
        tsr_idamax(h, 2, x, 1, (int64_t *)y),
        tsr_idamin(h, 2, x, 0, (int64_t *)y),
        tsr_drot(h, 2, x, 1, y, 1, x + 2, x + 3),
        tsr_drotm(h, 2, x, 1, y, 1, x + 2),
        tsr_drotg(h, x, x + 1, y, y + 1),
        tsr_drotmg(h, x, x + 1, x + 2, x + 3, y),
    };
    for (int i = 0; i < COUNT(statuses); i++)
        if (statuses[i] != TSR_NOT_SUPPORTED)
            fail_msg("call %d: %s", i, tsr_status_string(statuses[i]));
    assert_int_equal(stand_in_calls("cu"), 0);
    assert_ok(tsr_free(h, x));
    assert_ok(tsr_destroy(h));
}

/* They share the kernels of symv and of wide triangular bands. */
TEST(symmetric_and_hermitian_bands_are_right) {
    static const struct {
        int64_t n, k;
    } shapes[] = {{1, 0}, {9, 0}, {9, 20}, {70, 1}, {300, 7}, {300, 140}, {700, 300}};
    tsr_handle h = new_handle(0);
    for (int draw = 0; draw < COUNT(shapes) * TYPES * 2; draw++) {
        const enum type type = draw / 2 % TYPES;
        struct test_case c =
            plain_case(is_complex(type) ? HBMV : SBMV, type, shapes[draw / 2 / TYPES].n);
        c.k = shapes[draw / 2 / TYPES].k;
        c.uplo = draw % 2;
        uint64_t random = c.seed = draw;
        draw_strides(&c, &random);
        struct product p;
        product_init(&p, h, c);
        assert_ok(call_library(&p.call));
        assert_right(&p);
        product_free(&p);
    }
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(a_routine_that_the_gpu_lacks_says_so_and_touches_nothing),
        CUDA_TEST(level_1_is_not_supported),
        CUDA_TEST(symmetric_and_hermitian_bands_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
