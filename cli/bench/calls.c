/* Every argument of these routines is an integer or a pointer. Linux's 64-bit calling conventions
 * give each such argument a word of its own, and let a routine ignore any that follow its last. So
 * one list of words serves every signature. */
#include "calls.h"

#include <tessera.h>

typedef uintptr_t word;
_Static_assert(sizeof(word) == sizeof(int64_t), "a native size must fit in a word");

/* A call of six arguments or fewer, as every function is, passes nothing on the stack. */
enum { FEW_ARGUMENTS = 6 };
#define SIX_WORDS word, word, word, word, word, word
#define CALL_WITH_FEW(type, routine, w)                                                            \
    ((type(*)(SIX_WORDS))(routine))((w)[0], (w)[1], (w)[2], (w)[3], (w)[4], (w)[5])
typedef int many_arguments(SIX_WORDS, SIX_WORDS, word, word, word, word);

int enumerator(char kind, char letter) {
    switch (kind) {
    case 's': return letter == 'R' ? TSR_RIGHT : TSR_LEFT;
    case 'u': return letter == 'U' ? TSR_UPPER : TSR_LOWER;
    case 'd': return letter == 'U' ? TSR_UNIT : TSR_NON_UNIT;
    default: return letter == 'N' ? TSR_NO_TRANS : letter == 'T' ? TSR_TRANS : TSR_CONJ_TRANS;
    }
}

static void add_word(struct call *call, word value) { call->words[call->count++] = value; }

static void add_integer(struct call *call, enum convention convention, int64_t value) {
    int *copy = &call->integers[call->count];
    *copy = (int)value;
    add_word(call, convention == FORTRAN ? (word)copy : (word)value);
}

static const void *placed(const struct problem *p, const char *memory, char array) {
    return memory + start_of(matrix_of(p, array), array == 'Y') * element_bytes(p);
}

static const void *pointer_for(char argument, const struct operands *o) {
    const char *output = o->output, *rotation = (const char *)&o->rotation;
    size_t element = element_bytes(&o->problem), real = element / (size_t)o->problem.parts;
    switch (argument) {
    case 'a': return &o->alpha;
    case 'b': return &o->beta;
    case 'A': return placed(&o->problem, o->a, argument);
    case 'B': return placed(&o->problem, o->input, argument);
    case 'C':
    case 'Y': return placed(&o->problem, output, argument);
    case 'D': return o->addend;
    case 'H': return rotation;
    case 'c': return rotation + PLACE_OF_COSINE * real;
    case 's': return rotation + PLACE_OF_SINE * real;
    default: return output + (size_t)(argument - '0') * element;
    }
}

static int64_t increment(const struct problem *p, char array) {
    const struct matrix *matrix = matrix_of(p, array);
    return matrix->storage == STRIDED ? matrix->increments[array == 'Y'] : 1;
}

void bind_call(struct call *call, entrance routine, enum convention convention,
               const struct operation *operation, const struct operands *operands) {
    const struct problem *p = &operands->problem;
    *call = (struct call){.routine = routine, .operands = operands};
    call->returns = convention == NATIVE ? RETURNS_STATUS : operation->returns;
    if (convention == NATIVE) add_word(call, (word)operands->handle);
    for (size_t i = 0; operation->letters[i]; i++)
        add_word(call, convention == NATIVE ? (word)enumerator(operation->letters[i], p->letters[i])
                                            : (word)&p->letters[i]);
    for (const char *argument = operation->arguments; *argument; argument++) {
        switch (*argument) {
        case ' ': break;
        case 'm': add_integer(call, convention, p->m); break;
        case 'n': add_integer(call, convention, p->n); break;
        case 'k': add_integer(call, convention, p->k); break;
        case 'i': add_integer(call, convention, increment(p, argument[-1])); break;
        case 'l': add_integer(call, convention, matrix_of(p, argument[-1])->ld); break;
        default: add_word(call, (word)pointer_for(*argument, operands));
        }
    }
    if (convention == NATIVE && operation->returns != RETURNS_STATUS)
        add_word(call, (word)operands->output);
    /* Fortran passes the length of each letter last. */
    for (size_t i = 0; convention == FORTRAN && operation->letters[i]; i++) add_word(call, 1);
}

static function_value call_function(const struct call *call, enum returns returns) {
    const struct problem *p = &call->operands->problem;
    entrance f = call->routine;
    const word *w = call->words;
    if (returns == RETURNS_INDEX) return CALL_WITH_FEW(int, f, w);
    if (returns == RETURNS_ELEMENT && p->parts == 2)
        return p->is_double ? CALL_WITH_FEW(double _Complex, f, w)
                            : CALL_WITH_FEW(float _Complex, f, w);
    if (returns == RETURNS_DOUBLE || p->is_double) return CALL_WITH_FEW(double, f, w);
    return CALL_WITH_FEW(float, f, w);
}

int make_call(const struct call *call) {
    if (call->returns != RETURNS_STATUS) {
        *(function_value *)call->operands->output = call_function(call, call->returns);
        return 0;
    }
    const word *w = call->words;
    if (call->count <= FEW_ARGUMENTS) return CALL_WITH_FEW(int, call->routine, w);
    return ((many_arguments *)call->routine)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8],
                                             w[9], w[10], w[11], w[12], w[13], w[14], w[15]);
}
