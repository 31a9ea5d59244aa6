/* geam, dgmm and copies of triangles. */
#include "cuda/family_checks.h"
#include "extensions/trial.h"

static void check_extensions(tsr_handle h, enum type type) {
    const struct target target = device_target(h);
    for (enum extension routine = 0; routine < EXTENSIONS; routine++) {
        const struct extension_case c = plain_extension(routine, type, 70, 70);
        const struct verdict verdict = try_case(&target, &c, ASKEW);
        if (!passed(&verdict)) fail_msg("%s", verdict.problem);
    }
}

TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    tsr_handle h = new_handle_of_one_block(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        check_extensions(h, type);
        assert_module_has_run("elements", type);
    }
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_kernel_steps_through_more_items_than_the_grid_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
