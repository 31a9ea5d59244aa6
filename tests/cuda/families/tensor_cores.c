/* Which of the tensor cores' instructions Hopper gets by default. tile_grids.c has both kinds. */
#include "cuda/tile_fixture.h"

#include <stdlib.h>

TEST(hopper_uses_wgmma_only_on_request) {
    tsr_handle h = new_handle(0);
    struct tile_work work;
    tile_work_init(&work, h,
                   (struct tile_case){"multiply_by_warps", TILE_MATMUL, 200, 200, 72,
                                      .b = {TSR_F16, TSR_ND}, .a = {TSR_F16, TSR_ND}});
    assert_ok(call_tiles(&work));
    assert_int_equal(stand_in_calls("multiply_by_warps"), 1);
    assert_int_equal(stand_in_calls("multiply_by_groups"), 0);
    assert_tiles_right(&work);
    tile_work_free(&work);
    assert_ok(tsr_destroy(h));
}

int main(void) {
    unsetenv("TESSERA_WGMMA");
    const struct CMUnitTest tests[] = {CUDA_TEST(hopper_uses_wgmma_only_on_request)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
