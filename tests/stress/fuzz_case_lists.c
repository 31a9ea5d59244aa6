/* A list of cases on standard input is refused, or each of its cases has a name that reads back as
 * the same case, and finite costs. This file takes the place of cli/message.c. */

#include "bench/cases/cases.h"
#include "message.h"

#include <assert.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

static jmp_buf refusal;
static void *problems;

void fail(int status, __attribute__((unused)) const char *format, ...) {
    assert(status == EXIT_USAGE);
    longjmp(refusal, 1);
}

void *resize_array(void *array, size_t count, size_t element_bytes) {
    problems = reallocarray(array, count, element_bytes);
    return problems;
}

static void check_case(const struct problem *problem) {
    const struct label name = name_case(problem);
    struct problem again;
    struct label cause;
    const bool reads_back = parse_case(name.text, &again, &cause);
    assert(reads_back && strcmp(name_case(&again).text, name.text) == 0);
    const struct cost *cost = &problem->cost;
    assert(isfinite(cost->flops) && cost->flops >= 0 && cost->flops == again.cost.flops);
    assert(cost->bytes_written > 0 && cost->bytes_written <= cost->bytes_allocated);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    const struct options options = {
        .peer_count = 1, .on_gpu = size % 4 == 0, .words = (char *[]){"-"}, .word_count = 1};
    stdin = fmemopen((void *)data, size, "r");
    if (setjmp(refusal) == 0) {
        const struct case_list list = load_cases(&options);
        for (size_t i = 0; i < list.count; i++) check_case(&list.problems[i]);
    }
    fclose(stdin);
    free(problems);
    problems = NULL;
    return 0;
}
