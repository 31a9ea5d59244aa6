#include "members.h"

#include "../check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t bytes_of(const struct members *m, const struct stack *stack) {
    return (size_t)stack->stride * element_bytes(&m->problem);
}

static char *among_distinct(const struct members *m, const struct stack *stack, void *array,
                            int member) {
    return (char *)array + (size_t)(member % DISTINCT_MEMBERS) * bytes_of(m, stack);
}

static bool create_stack(const struct members *m, struct stack *stack, const struct matrix *matrix,
                         void *distinct) {
    stack->stride = matrix->ld * matrix->columns;
    size_t bytes = bytes_of(m, stack), count = (size_t)m->problem.members;
    stack->first = allocate_aligned(count * bytes);
    stack->list = malloc(count * sizeof *stack->list);
    if (!stack->first || !stack->list) return false;
    for (int i = 0; i < m->problem.members; i++)
        stack->list[i] =
            memcpy(stack->first + (size_t)i * bytes, among_distinct(m, stack, distinct, i), bytes);
    return true;
}

bool create_members(struct members *m, const struct problem *problem) {
    *m = (struct members){.problem = *problem};
    struct problem wide = *problem;
    int distinct = problem->members < DISTINCT_MEMBERS ? problem->members : DISTINCT_MEMBERS;
    wide.a.columns *= distinct;
    wide.input.columns *= distinct;
    wide.output.columns *= distinct;
    return create_operands(&m->distinct, &wide) &&
           create_stack(m, &m->a, &problem->a, m->distinct.a) &&
           create_stack(m, &m->b, &problem->input, m->distinct.input) &&
           create_stack(m, &m->c, &problem->output, m->distinct.addend);
}

void destroy_members(struct members *m) {
    destroy_operands(&m->distinct);
    struct stack *stacks[] = {&m->a, &m->b, &m->c};
    for (size_t i = 0; i < sizeof stacks / sizeof(struct stack *); i++) {
        free(stacks[i]->first);
        free(stacks[i]->list);
    }
    *m = (struct members){0};
}

/* An output that has the bits of one that has passed needs no second look. */
bool check_members(const struct members *m, char *description, size_t description_bytes) {
    struct operands one = m->distinct;
    one.problem = m->problem;
    for (int i = 0; i < m->problem.members; i++) {
        int twin = i % DISTINCT_MEMBERS;
        if (twin < i && memcmp(m->c.list[i], m->c.list[twin], bytes_of(m, &m->c)) == 0) continue;
        one.a = m->a.list[i];
        one.input = m->b.list[i];
        one.addend = among_distinct(m, &m->c, m->distinct.addend, i);
        one.output = m->c.list[i];
        if (check_output(&one, description, description_bytes)) continue;
        size_t length = strlen(description);
        snprintf(description + length, description_bytes - length, ", in member %d", i);
        return false;
    }
    return true;
}
