#include "call.h"

#include "harness/selection.h"

#include <ctype.h>
#include <stdio.h>

static const struct field *field_named(const char *name) {
    for (const struct field *field = lapack_fields; field->key; field++)
        if (strcmp(field->key, name) == 0) return field;
    return NULL;
}

static enum argument_kind kind_of(const struct lapack_case *c, const char *name) {
    if (strcmp(name, "info") == 0) return IS_INFO;
    if (strstr(name, "work")) return name[0] == 'l' ? IS_WORK_SIZE : IS_WORK;
    if (starts_with(name, "ld") || (action_of(c) == REFLECTS && starts_with(name, "inc")))
        return IS_STRIDE;
    const struct field *field = field_named(name);
    if (!field) return IS_ARRAY;
    return field->names ? IS_FLAG : IS_SIZE;
}

static bool is_passed(const struct lapack_case *c, const struct argument *argument) {
    if (c->entrance == FORTRAN) return is_complex(c->type) || strcmp(argument->name, "rwork") != 0;
    if (argument->kind == IS_INFO) return can_fail(c);
    return argument->kind != IS_WORK && argument->kind != IS_WORK_SIZE;
}

struct lapack_call lapack_call_of(const struct lapack_case *c) {
    struct lapack_call call = {.c = *c};
    const char *word = routine_of(c)->arguments;
    while (*word) {
        struct argument argument = {0};
        const size_t length = strcspn(word, " ");
        memcpy(argument.name, word, length);
        word += length + (word[length] == ' ');
        argument.kind = kind_of(c, argument.name);
        if (argument.kind == IS_FLAG || argument.kind == IS_SIZE)
            argument.value = field_value(field_named(argument.name), c);
        if (is_passed(c, &argument)) call.arguments[call.count++] = argument;
    }
    return call;
}

struct argument *argument_named(struct lapack_call *call, const char *name) {
    for (int i = 0; i < call->count; i++)
        if (strcmp(call->arguments[i].name, name) == 0) return &call->arguments[i];
    return NULL;
}

void lapack_symbol(const struct lapack_case *c, char symbol[SYMBOL_SIZE]) {
    static const char types[] = "sdcz";
    const struct lapack_routine *routine = routine_of(c);
    const bool is_renamed = is_complex(c->type) && routine->complex_name;
    snprintf(symbol, SYMBOL_SIZE, "%s%c%s%s%s", c->entrance == NATIVE ? "tsr_" : "", types[c->type],
             is_renamed ? routine->complex_name : routine->name, c->wide ? "_64" : "",
             c->entrance == FORTRAN ? "_" : "");
}

/* Half of the cases have their letters in lower case. */
static char letter_of(const struct lapack_call *call, const struct argument *flag) {
    const int letter =
        flag->value == BAD_FLAG ? '/' : field_named(flag->name)->names[flag->value][0];
    return (char)(call->c.seed / 4 % 2 ? tolower(letter) : letter);
}

/* On x86-64 and AArch64, integers and pointers take one word each, in order, and a function ignores
 * those that it does not take. So one prototype calls every routine. The lengths of Fortran's
 * letters are not passed, and must never be read. */
static struct {
    any_function *function;
    uint64_t words[MOST_ARGUMENTS];
    tsr_status status;
} pending;

static void make_pending_call(void) {
    typedef uint64_t word;
    typedef tsr_status of_words(word, word, word, word, word, word, word, word, word, word, word,
                                word, word, word, word);
    const word *w = pending.words;
    pending.status = ((of_words *)pending.function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7],
                                                    w[8], w[9], w[10], w[11], w[12], w[13], w[14]);
}

void (*around_lapack_call)(void (*call)(void));

/* What a Fortran call's pointer leads to. Bits that are no part of it are set, and show if read. */
static uint64_t referenced_value(const struct lapack_call *call, const struct argument *argument) {
    if (argument->kind == IS_FLAG) return ~UINT64_C(0xff) | (uint8_t)letter_of(call, argument);
    return call->c.wide ? (uint64_t)argument->value
                        : UINT64_C(0x55555555) << 32 | (uint32_t)argument->value;
}

tsr_status call_lapack(const struct lapack_call *call) {
    const bool is_native = call->c.entrance == NATIVE;
    uint64_t referenced[MOST_ARGUMENTS];
    uint64_t *word = pending.words;
    if (is_native) *word++ = (uintptr_t)call->handle;
    for (int i = 0; i < call->count; i++) {
        const struct argument *argument = &call->arguments[i];
        if (argument->kind == IS_ARRAY || argument->kind == IS_WORK || argument->kind == IS_INFO) {
            *word++ = (uintptr_t)argument->pointer;
        } else if (is_native) {
            *word++ = argument->value;
        } else {
            referenced[i] = referenced_value(call, argument);
            *word++ = (uintptr_t)&referenced[i];
        }
    }
    char symbol[SYMBOL_SIZE];
    lapack_symbol(&call->c, symbol);
    pending.function = lapack_function_named(symbol);
    if (around_lapack_call)
        around_lapack_call(make_pending_call);
    else
        make_pending_call();
    return is_native ? pending.status : TSR_SUCCESS;
}
