/* Every call goes through one prototype for each precision and result: eight integers or pointers,
 * and two reals. x86-64 and Arm64 hand out registers to the two classes independently, and a callee
 * ignores those it has no use for. */
#include "call.h"

#include <string.h>

const struct routine_traits routines[ROUTINES] = {
    [COPY] = {"nxXyY", {"scopy", "dcopy", "ccopy", "zcopy"}},
    [SWAP] = {"nxXyY", {"sswap", "dswap", "cswap", "zswap"}},
    [SCAL] = {"naxX", {"sscal", "dscal", "cscal", "zscal"}},
    [SCAL_BY_REAL] = {"nAxX", {NULL, NULL, "csscal", "zdscal"}},
    [AXPY] = {"naxXyY", {"saxpy", "daxpy", "caxpy", "zaxpy"}},
    [AXPBY] = {"naxXbyY", {"saxpby", "daxpby", "caxpby", "zaxpby"}},
    [ROT] = {"nxXyYAB", {"srot", "drot", "csrot", "zdrot"}},
    [ROT_BY_COMPLEX] = {"nxXyYAb", {NULL, NULL, "crot", "zrot"}},
    [ROTM] = {"nxXyYp", {"srotm", "drotm"}},
    [DOT] = {"nxXyY", {"sdot", "ddot", "cdotu", "zdotu"}},
    [DOTC] = {"nxXyY", {NULL, NULL, "cdotc", "zdotc"}},
    [DSDOT] = {"nxXyY", {"dsdot"}},
    [SDSDOT] = {"naxXyY", {"sdsdot"}},
    [ASUM] = {"nxX", {"sasum", "dasum", "scasum", "dzasum"}},
    [NRM2] = {"nxX", {"snrm2", "dnrm2", "scnrm2", "dznrm2"}},
    [IAMAX] = {"nxX", {"isamax", "idamax", "icamax", "izamax"}},
    [IAMIN] = {"nxX", {"isamin", "idamin", "icamin", "izamin"}},
};

bool takes(enum routine routine, char argument) {
    return strchr(routines[routine].arguments, argument);
}

enum type factor_type(enum routine routine, enum type type, int which) {
    return takes(routine, 'A') && (which == 0 || !takes(routine, 'b')) ? real_type(type) : type;
}

enum type result_type(enum routine routine, enum type type) {
    return routine == DSDOT ? TYPE_D : routine >= ASUM ? real_type(type) : type;
}

struct number number_load(enum type type, const void *from) {
    const struct ref_value v = ref_load(reference_type(type), from, 0);
    return (struct number){v.re, v.im};
}

void number_store(enum type type, struct number value, void *to) {
    for (int part = 0; part <= is_complex(type); part++)
        if (is_single(type))
            ((float *)to)[part] = (float)(part ? value.im : value.re);
        else
            ((double *)to)[part] = (double)(part ? value.im : value.re);
}

struct arguments {
    intptr_t words[8];
    float floats[2];
    double doubles[2];
    int word_count, real_count;
    /* What Fortran's pointers point at. Each 32-bit integer has a neighbour that must stay -1. */
    int64_t wide[3];
    int32_t narrow[4][2];
};

static void add_word(struct arguments *a, intptr_t word) { a->words[a->word_count++] = word; }

static bool is_cblas(const struct call *c) {
    return c->entrance == CBLAS || c->entrance == CBLAS_64;
}
static bool is_narrow_fortran(const struct call *c) {
    return c->entrance == FORTRAN || c->entrance == SUBROUTINE;
}

static void add_integer(const struct call *c, struct arguments *a, int slot, int64_t value) {
    a->wide[slot] = value;
    a->narrow[slot][0] = (int32_t)value;
    a->narrow[slot][1] = value < 0 ? 0 : -1;
    if (c->entrance == NATIVE || is_cblas(c))
        add_word(a, value);
    else
        add_word(a, is_narrow_fortran(c) ? (intptr_t)a->narrow[slot] : (intptr_t)&a->wide[slot]);
}

static void add_factor(const struct call *c, struct arguments *a, const void *factor,
                       bool is_real) {
    if (!is_cblas(c) || !is_real)
        add_word(a, (intptr_t)factor);
    else if (is_single(c->type))
        a->floats[a->real_count++] = *(const float *)factor;
    else
        a->doubles[a->real_count++] = *(const double *)factor;
}

static void collect(const struct call *c, struct arguments *a) {
    if (c->entrance == NATIVE) add_word(a, (intptr_t)c->handle);
    for (const char *letter = routines[c->routine].arguments; *letter; letter++) {
        switch (*letter) {
        case 'n': add_integer(c, a, 0, c->n); break;
        case 'X': add_integer(c, a, 1, c->incx); break;
        case 'Y': add_integer(c, a, 2, c->incy); break;
        case 'x': add_word(a, (intptr_t)c->x); break;
        case 'y': add_word(a, (intptr_t)c->y); break;
        case 'p': add_word(a, (intptr_t)c->alpha); break;
        case 'a':
        case 'A': add_factor(c, a, c->alpha, *letter == 'A' || !is_complex(c->type)); break;
        default: add_factor(c, a, c->beta, *letter == 'B' || !is_complex(c->type));
        }
    }
}

#define WORD_TYPES intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t
#define WORDS(w) (w)[0], (w)[1], (w)[2], (w)[3], (w)[4], (w)[5], (w)[6], (w)[7]
#define CALL_WITH(result, real, reals)                                                             \
    ((result(*)(WORD_TYPES, real, real))f)(WORDS(a.words), (reals)[0], (reals)[1])
#define CALL(result)                                                                               \
    (is_single(c->type) ? CALL_WITH(result, float, a.floats) : CALL_WITH(result, double, a.doubles))

tsr_status make_call(const struct call *c) {
    any_function *f = function_for(routines[c->routine].names[c->type], c->entrance);
    struct arguments a = {.narrow[3] = {-1, -1}};
    collect(c, &a);
    const bool narrow_index = gives_index(c->routine) && is_narrow_fortran(c);
    const enum type gives = result_type(c->routine, c->type);
    if (has_result(c->routine))
        add_word(&a, narrow_index ? (intptr_t)a.narrow[3] : (intptr_t)c->result);

    if (c->entrance == NATIVE) return CALL(tsr_status);
    if (!has_result(c->routine) || c->entrance >= SUBROUTINE ||
        (is_cblas(c) && is_complex(gives))) {
        CALL(void);
        if (narrow_index) *(int64_t *)c->result = a.narrow[3][1] == -1 ? a.narrow[3][0] : -1;
    } else if (gives_index(c->routine)) {
        *(int64_t *)c->result = narrow_index ? CALL(int32_t) : CALL(int64_t);
    } else if (gives == TYPE_S) {
        *(float *)c->result = CALL(float);
    } else if (gives == TYPE_D) {
        *(double *)c->result = CALL(double);
    } else if (gives == TYPE_C) {
        *(tsr_cfloat *)c->result = CALL(tsr_cfloat);
    } else {
        *(tsr_cdouble *)c->result = CALL(tsr_cdouble);
    }
    return TSR_SUCCESS;
}
