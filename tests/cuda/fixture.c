#include "fixture.h"

#include "cuda/gpu.h"
#include "harness/must.h"

#include <string.h>

static int resources_before, depth_before;

int begin_cuda_test(__attribute__((unused)) void **state) {
    stand_in_reset();
    resources_before = stand_in_resources();
    depth_before = stand_in_context_depth();
    return 0;
}

int end_cuda_test(__attribute__((unused)) void **state) {
    assert_int_equal(stand_in_resources(), resources_before);
    assert_int_equal(stand_in_context_depth(), depth_before);
    return 0;
}

static bool matches(const char *text, const char *pattern) {
    const char *dots = strstr(pattern, "...");
    return (dots ? strncmp(text, pattern, dots - pattern) : strcmp(text, pattern)) == 0;
}

void check_status(tsr_status got, tsr_status wanted, const char *message, const char *file,
                  int line) {
    if (got == wanted && (!message || matches(tsr_last_error(), message))) return;
    fail_msg("%s:%d: got %s (%s), not %s (%s)", file, line, tsr_status_string(got),
             got ? tsr_last_error() : "", tsr_status_string(wanted), message ? message : "");
}

static bool is(const char *name, const char *other) { return strcmp(name, other) == 0; }

const char *check_outcome(tsr_status status, const char *routine) {
    const char *victim = stand_in_end_failure();
    if (!victim) {
        assert_ok(status);
        return NULL;
    }
    tsr_status wanted = TSR_DEVICE_ERROR;
    if (is(victim, "cuLaunchKernelEx")) wanted = TSR_LAUNCH_FAILED;
    if (is(victim, "cuInit") || is(victim, "cuDriverGetVersion")) wanted = TSR_NO_DRIVER;
    char message[64];
    snprintf(message, sizeof message, "%s: cannot ...", routine);
    assert_status(status, wanted, message);
    assert_non_null(strstr(tsr_last_error(), "(CUDA error 999)"));
    /* Nothing can restore the context if the driver will not. */
    if (is(victim, "cuCtxPopCurrent_v2")) cuCtxPopCurrent_v2(NULL);
    assert_int_equal(stand_in_context_depth(), 0);
    return victim;
}

bool follows_last_launch(const char *victim) {
    return is(victim, "cuEventRecord") || is(victim, "cuCtxPopCurrent_v2");
}

void assert_kernels_have_run(const char *module) {
    const cuda_module *found = tsri_cuda_modules;
    while (!is(found->name, module)) assert_true(++found < tsri_cuda_modules + CUDA_MODULES);
    for (const char *const *kernel = found->kernels; *kernel; kernel++)
        if (!stand_in_calls(*kernel)) fail_msg("%s of %s has not run", *kernel, module);
}

void assert_nothing_waited_or_copied(void) {
    assert_int_equal(stand_in_calls("cuStreamSynchronize") + stand_in_calls("cuCtxSynchronize"), 0);
    assert_int_equal(stand_in_calls("cuMemcpy") + stand_in_calls("cuMemFree"), 0);
}

void allow_wgmma(void) { setenv("TESSERA_WGMMA", "1", 1); }

tsr_handle new_handle(int device) {
    tsr_handle h = NULL;
    assert_ok(tsr_create_cuda(&h, device));
    return h;
}

void *new_memory(tsr_handle h, size_t bytes) {
    void *memory = NULL;
    assert_ok(tsr_malloc(h, &memory, bytes));
    return memory;
}

static size_t image_bytes(const struct image *image) { return image->extent + 2 * IMAGE_MARGIN; }

static void place_operand(struct product *p, enum role role) {
    const struct image image = image_make(&p->c, role);
    char *memory = p->memory[role] = new_memory(p->call.handle, image_bytes(&image));
    p->call.operand[role] = memory + IMAGE_MARGIN - image.skipped * element_bytes(p->c.type);
    /* Fresh memory is NaN. */
    if (role > ROLE_X || !is_zero(alpha_value(&p->c)))
        assert_ok(tsr_upload(p->call.handle, memory, image.bytes, image_bytes(&image)));
    if (role == ROLE_OUT)
        p->output = image;
    else
        free(image.bytes);
}

void product_init(struct product *p, tsr_handle h, struct test_case c) {
    *p = (struct product){.c = c};
    p->call = call_of(&c, &p->scalars);
    p->call.handle = h;
    for (enum role role = 0; role < ROLES; role++)
        if (role == ROLE_OUT || is_separate_input(&c, role)) place_operand(p, role);
    if (!is_separate_input(&c, ROLE_Y)) p->call.operand[ROLE_Y] = p->call.operand[ROLE_OUT];

    assert_ok(tsr_set_pointer_mode(h, c.device_scalars ? TSR_POINTER_MODE_DEVICE
                                                       : TSR_POINTER_MODE_HOST));
    if (!c.device_scalars) return;
    const int64_t element = element_bytes(c.type);
    char *scalars = p->device_scalars = new_memory(h, 2 * element);
    assert_ok(tsr_upload(h, scalars, p->call.alpha, 2 * element));
    p->call.alpha = scalars;
    p->call.beta = scalars + element;
}

void product_free(struct product *p) {
    for (enum role role = 0; role < ROLES; role++)
        assert_ok(tsr_free(p->call.handle, p->memory[role]));
    assert_ok(tsr_free(p->call.handle, p->device_scalars));
    free(p->output.bytes);
}

static char *download_output(const struct product *p) {
    char *bytes = must_allocate((int64_t)image_bytes(&p->output), 1);
    assert_ok(tsr_download(p->call.handle, bytes, p->memory[ROLE_OUT], image_bytes(&p->output)));
    return bytes;
}

void assert_right(const struct product *p) {
    char problem[PROBLEM_SIZE] = "something beside the output's elements was written";
    char *after = download_output(p);
    struct value *result = output_read(&p->c, after + IMAGE_MARGIN, p->output.skipped);
    const bool right =
        oracle_accepts(&p->c, result, problem) && only_output_changed(&p->c, &p->output, after);
    free(result);
    free(after);
    char text[CASE_TEXT_SIZE];
    case_format(&p->c, text);
    if (!right) fail_msg("%s: %s", text, problem);
}

void assert_unwritten(const struct product *p) {
    char *after = download_output(p);
    const bool same = memcmp(after, p->output.bytes, image_bytes(&p->output)) == 0;
    free(after);
    assert_true(same);
}

void for_each_sample(void (*visit)(struct test_case c)) {
    static const struct {
        enum routine routine;
        enum type type;
        int64_t m, n, k;
    } samples[] = {
        {SYMV, TYPE_D, .n = 70},
        {SYMV_INTO, TYPE_C, .n = 33},
        {TRMV, TYPE_S, .n = 260},
        {GEMV, TYPE_Z, .m = 5, .n = 1100},
        {GBMV, TYPE_C, .m = 30, .n = 40},
        {TRSV, TYPE_S, .n = 70},
        {TBSV, TYPE_Z, .n = 20, .k = 3},
        {GERC, TYPE_C, .m = 9, .n = 7},
        {HER2, TYPE_Z, .n = 9},
        {TRMV_INTO, TYPE_Z, .n = 20},
        {TBMV, TYPE_Z, .n = 1100, .k = 2},
        {TBMV, TYPE_S, .n = 300, .k = 9},
        {TBMV_INTO, TYPE_C, .n = 40, .k = 9},
        {TBMV_DIA, TYPE_D, .n = 40, .k = 3},
        {SYMM, TYPE_S, .m = 130, .n = 3},
        {HEMM, TYPE_Z, .m = 9, .n = 7},
        {GEMM, TYPE_C, .m = 3, .n = 5, .k = 130},
        {SYRK, TYPE_D, .n = 9, .k = 4},
        {TRSM, TYPE_S, .m = 9, .n = 7},
    };
    for (int i = 0; i < COUNT(samples); i++) {
        struct test_case c = plain_case(samples[i].routine, samples[i].type, samples[i].n);
        c.m = samples[i].m;
        c.k = samples[i].k;
        c.uplo = i % 2;
        visit(c);
    }
}

struct test_case workspace_case(void) {
    return plain_case(TRMV, TYPE_D, 70);
}
