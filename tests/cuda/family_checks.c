#include "family_checks.h"

#include "batched/trial.h"

#include <stdio.h>

void check_case(tsr_handle h, struct test_case c) {
    const struct target target = device_target(h);
    c.given_workspace = true;
    c.data = DATA_INTEGERS;
    const struct verdict verdict = trial_check(&target, &c);
    char text[CASE_TEXT_SIZE];
    case_format(&c, text);
    if (!passed(&verdict)) fail_msg("%s: %s", text, verdict.problem);
}

void check_batch(tsr_handle h, enum routine routine, enum type type, int64_t n, int64_t count) {
    const struct target target = device_target(h);
    struct batch_case b = {plain_case(routine, type, n), STRIDED, count, 1};
    b.c.m = n;
    b.c.k = takes(&b.c, 'k') ? 3 : 0;
    b.c.data = DATA_INTEGERS;
    b.c.given_workspace = true;
    const struct verdict verdict = batch_check(&target, &b);
    if (!passed(&verdict)) fail_msg("%s", verdict.problem);
}

void check_shapes(tsr_handle h, enum type type, const struct sizes *shapes, int count) {
    for (int i = 0; i < count; i++) {
        struct test_case c = plain_case(shapes[i].routine, type, shapes[i].n);
        c.m = shapes[i].m;
        c.k = shapes[i].k;
        c.uplo = (i + type) % 2;
        check_case(h, c);
    }
}

tsr_handle new_handle_of_one_block(int device) {
    stand_in_machine()->devices[device].most_blocks = 1;
    return new_handle(device);
}

void assert_module_has_run(const char *name, enum type type) {
    char module[64];
    snprintf(module, sizeof module, "%s_%c", name, "sdcz"[type]);
    assert_kernels_have_run(module);
}
