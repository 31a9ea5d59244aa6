/* Every argument of these routines is an integer or a pointer. Linux's 64-bit calling conventions
 * give each such argument a word of its own, and let a routine ignore any that follow its last. So
 * one list of words serves every signature. */
#include "calls.h"

#include <assert.h>

typedef uintptr_t word;
_Static_assert(sizeof(word) == sizeof(int64_t), "a native size must fit in a word");

/* A call of six arguments or fewer, as every Fortran function is, passes nothing on the stack. */
enum { FEW_ARGUMENTS = 6 };
#define SIX_WORDS word, word, word, word, word, word
#define CALL_WITH_FEW(type, routine, w)                                                            \
    ((type(*)(SIX_WORDS))(routine))((w)[0], (w)[1], (w)[2], (w)[3], (w)[4], (w)[5])
/* Any other but larfb's has at most so many. */
enum { MANY_ARGUMENTS = 16 };
typedef int many_arguments(SIX_WORDS, SIX_WORDS, word, word, word, word);
typedef void most_arguments(SIX_WORDS, SIX_WORDS, SIX_WORDS, word);

int enumerator(char kind, char letter) {
    switch (kind) {
    case 's': return letter == 'R' ? TSR_RIGHT : TSR_LEFT;
    case 'u': return letter == 'U' ? TSR_UPPER : TSR_LOWER;
    case 'd': return letter == 'U' ? TSR_UNIT : TSR_NON_UNIT;
    default:
        if (letter == 'T') return TSR_TRANS;
        return letter == 'C' ? TSR_CONJ_TRANS : TSR_NO_TRANS;
    }
}

void add_word(struct call *call, word value) {
    assert(call->count < MAX_ARGUMENTS);
    call->words[call->count++] = value;
}

void add_pointer(struct call *call, const void *pointer) { add_word(call, (word)pointer); }

void add_integer(struct call *call, int64_t value) {
    int *copy = &call->integers[call->count];
    add_word(call, call->convention == FORTRAN ? (word)copy : (word)value);
    *copy = (int)value;
}

static void add_element(struct call *call, enum ref_type type, const char *array,
                        int64_t position) {
    add_pointer(call, array ? array + (size_t)position * bytes_of(type) : NULL);
}

static void add_array(struct call *call, const struct problem *p, const void *array, char code) {
    add_element(call, p->type, array, start_of(matrix_of(p, code), column_of(code)));
}

static void add_rotation(struct call *call, enum ref_type type, int place) {
    add_element(call, real_type_of(type), (const char *)&call->rotation, place);
}

/* For a code of struct operation's arguments. */
static void add_argument(struct call *call, const char *code, const struct problem *p,
                         const struct addresses *at) {
    switch (*code) {
    case ' ': break;
    case 'm': add_integer(call, p->m); break;
    case 'n': add_integer(call, p->n); break;
    case 'k': add_integer(call, p->k); break;
    case 'i': add_integer(call, increment_of(matrix_of(p, code[-1]), column_of(code[-1]))); break;
    case 'l': add_integer(call, matrix_of(p, code[-1])->ld); break;
    case 'a': add_pointer(call, &call->alpha); break;
    case 'b': add_pointer(call, &call->beta); break;
    case 'H': add_pointer(call, &call->rotation); break;
    case 'c': add_rotation(call, p->type, PLACE_OF_COSINE); break;
    case 's': add_rotation(call, p->type, PLACE_OF_SINE); break;
    case 'A': add_array(call, p, at->of[ARRAY_A], *code); break;
    case 'B': add_array(call, p, at->of[ARRAY_INPUT], *code); break;
    case 'D': add_array(call, p, at->of[ARRAY_ADDEND], *code); break;
    case 'C':
    case 'Y': add_array(call, p, call->output, *code); break;
    default: add_element(call, p->type, call->output, *code - '0');
    }
}

static enum return_type fortran_return_type(const struct problem *p) {
    static const enum return_type of_type[] = {[REF_S] = A_FLOAT,
                                               [REF_D] = A_DOUBLE,
                                               [REF_C] = A_COMPLEX_FLOAT,
                                               [REF_Z] = A_COMPLEX_DOUBLE};
    if (!is_function(p)) return NOTHING;
    return p->routine->operation->returns == RETURNS_INDEX ? AN_INT : of_type[type_of_output(p)];
}

void add_letters(struct call *call, const struct operation *operation, const struct problem *p,
                 void *handle) {
    bool native = call->convention == NATIVE;
    if (native) add_pointer(call, handle);
    for (size_t i = 0; operation->letters[i]; i++) {
        if (native)
            add_integer(call, enumerator(operation->letters[i], p->letters[i]));
        else
            add_pointer(call, &p->letters[i]);
    }
}

/* Fortran passes the length of each letter last. */
void add_lengths_of_letters(struct call *call, const struct operation *operation) {
    for (size_t i = 0; call->convention == FORTRAN && operation->letters[i]; i++) add_word(call, 1);
}

void bind_call(struct call *call, const struct operation *operation, const struct problem *p,
               void *handle, const struct addresses *at) {
    bool native = call->convention == NATIVE;
    call->returns = native ? STATUS : fortran_return_type(p);
    call->output = at->of[ARRAY_OUTPUT];
    call->alpha = as_scalar(p->type, p->alpha);
    call->beta = as_scalar(p->type, p->beta);
    set_reals(p->type, &call->rotation, rotation_parameters, REF_ROTM_PARAMETERS);

    add_letters(call, operation, p, handle);
    for (const char *code = operation->arguments; *code; code++) add_argument(call, code, p, at);
    if (native && operation->repeats_output) {
        add_array(call, p, call->output, 'C');
        add_integer(call, p->output.ld);
    }
    if (native && is_function(p)) add_pointer(call, call->output);
    add_lengths_of_letters(call, operation);
}

int make_call(const struct call *call) {
    entrance f = call->routine;
    const word *w = call->words;
    void *output = call->output;
    if (call->count > MANY_ARGUMENTS) {
        ((most_arguments *)f)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10],
                              w[11], w[12], w[13], w[14], w[15], w[16], w[17], w[18]);
        return 0;
    }
    if (call->count > FEW_ARGUMENTS) {
        int status = ((many_arguments *)f)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8],
                                           w[9], w[10], w[11], w[12], w[13], w[14], w[15]);
        return call->returns == STATUS ? status : 0;
    }
    switch (call->returns) {
    case STATUS: return CALL_WITH_FEW(int, f, w);
    case NOTHING: CALL_WITH_FEW(void, f, w); break;
    case AN_INT: *(int *)output = CALL_WITH_FEW(int, f, w); break;
    case A_FLOAT: *(float *)output = CALL_WITH_FEW(float, f, w); break;
    case A_DOUBLE: *(double *)output = CALL_WITH_FEW(double, f, w); break;
    case A_COMPLEX_FLOAT: *(float _Complex *)output = CALL_WITH_FEW(float _Complex, f, w); break;
    case A_COMPLEX_DOUBLE: *(double _Complex *)output = CALL_WITH_FEW(double _Complex, f, w); break;
    }
    return 0;
}
