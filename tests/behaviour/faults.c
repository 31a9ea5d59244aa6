#include "faults.h"

#include <ctype.h>
#include <stdio.h>

char operand_name(const struct test_case *c, enum role role) {
    const struct routine_traits *traits = traits_of(c);
    if (traits->level3) return (is_solve(c) ? "a??b" : "ab?c")[role];
    if (is_update(c)) return "xy?a"[role];
    if (traits->triangular) return (traits->into ? "ax?y" : "a??x")[role];
    return (traits->into ? "axyz" : "ax?y")[role];
}

bool is_matrix(const struct test_case *c, enum role role) {
    return traits_of(c)->level3 || operand_name(c, role) == 'a';
}

bool has_stride(const struct test_case *c, enum role role) {
    return !is_matrix(c, role) || traits_of(c)->storage != PACKED;
}

static struct fault bad_stride(const struct test_case *c, struct call *call, enum role role) {
    const bool matrix = is_matrix(c, role);
    const bool in_place_trmm = role == ROLE_OUT && takes(c, 'o');
    struct fault fault = {.argument = &call->stride[role],
                          .value = matrix ? call->stride[role] - 1 : 0};
    snprintf(fault.name, sizeof fault.name, "%s%c", matrix ? "ld" : "inc",
             in_place_trmm ? 'b' : operand_name(c, role));
    return fault;
}

/* One whose argument is null if this kind cannot be wrong. */
static struct fault fault_of(const struct test_case *c, struct call *call, char letter) {
    /* A twin that dropped the upper half of this would see 0. */
    const int64_t negative = call->wide ? -(INT64_C(1) << 32) : -1;
    switch (letter) {
    case 's': return (struct fault){"side", .argument = &call->side, BAD_FLAG};
    case 'u': return (struct fault){"uplo", .argument = &call->uplo, BAD_FLAG};
    case 't':
        if (takes(c, 'T')) return (struct fault){"transa", .argument = &call->trans, BAD_FLAG};
        return (struct fault){"trans", .argument = &call->trans, BAD_FLAG};
    case 'T': return (struct fault){"transb", .argument = &call->trans_b, BAD_FLAG};
    case 'd': return (struct fault){"diag", .argument = &call->diag, BAD_FLAG};
    case 'm': return (struct fault){"m", .argument = &call->m, negative};
    case 'n': return (struct fault){"n", .argument = &call->n, negative};
    case 'k': return (struct fault){"k", .argument = &call->k, negative};
    case 'l': return (struct fault){"kl", .argument = &call->kl, negative};
    case 'h': return (struct fault){"ku", .argument = &call->ku, negative};
    default: return (struct fault){.argument = NULL};
    }
}

/* Two arguments trade numbers, if the call has both. */
static void trade(struct fault *faults, int count, const int64_t *one, const int64_t *other) {
    for (struct fault *a = faults; a < faults + count; a++) {
        for (struct fault *b = faults; b < faults + count; b++) {
            if (a->argument != one || b->argument != other) continue;
            a->number = b->place;
            b->number = a->place;
        }
    }
}

int list_faults(struct call *call, struct fault faults[MOST_FAULTS]) {
    static const char roles[] = "AXYO";
    const struct test_case c = plain_case(call->routine, call->type, 0);
    const struct routine_traits *traits = traits_of(&c);
    int count = 0, place = 0;
    if (call->entrance >= CBLAS_COLUMNS)
        faults[count++] = (struct fault){"order", 0, 0, &call->order, BAD_FLAG};
    for (const char *letter = traits->arguments; *letter; letter++) {
        struct fault fault = fault_of(&c, call, *letter);
        const char *operand = strchr(roles, *letter);
        place++;
        if (operand && has_stride(&c, operand - roles)) {
            fault = bad_stride(&c, call, operand - roles);
            place++;
        }
        fault.place = fault.number = place;
        if (fault.argument) faults[count++] = fault;
    }
    if (call->entrance == CBLAS_ROWS) {
        trade(faults, count, &call->m, &call->n);
        trade(faults, count, &call->kl, &call->ku);
        if (takes(&c, 'T') ||
            (is_update(&c) && !traits->level3 && (traits->general || traits->hermitian)))
            trade(faults, count, &call->stride[ROLE_A], &call->stride[ROLE_X]);
    }
    return count;
}

void name_for_handler(const struct call *call, char name[SYMBOL_SIZE]) {
    struct call narrow = *call;
    narrow.wide = false;
    call_symbol(&narrow, name);
    if (call->entrance != FORTRAN) return;
    for (; *name != '_'; name++) *name = (char)toupper(*name);
    *name = '\0';
}
