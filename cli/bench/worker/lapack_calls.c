/* The workload of LAPACK's routines: a single call in any library, Tessera's batch call, or a loop
 * over a peer's single call in place of that. */
#include "calls.h"
#include "crew.h"
#include "lapack_operands.h"
#include "stopwatch.h"
#include "workload.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { WORKSPACE_QUERY = -1 };

/* What a trial keeps between its calls. */
struct details {
    const struct operation *operation;
    enum convention convention;
    struct ref_sum *probes;
    void *real_work;
    char *work;        /* null until the first call */
    size_t work_bytes; /* of each thread of the crew */
    int lwork;
};

/* The call of the first member on the first thread, and what changes from one to the next. */
struct bound_call {
    struct call call;
    const struct operands *operands;
    const struct details *details;
    struct {
        int word;
        size_t bytes;
    } steps[LAPACK_ARRAYS + 1];
    int step_count;
    int work_word; /* 0 if there is none */
};

static void choose_lapack(struct trial *trial, const struct problem *p) {
    const struct routine *routine = p->routine;
    bool is_peer = trial->library->module;
    if (is_peer) {
        routine = standard_form(routine);
        choose_symbol(trial, label_of("%s_", routine->name));
    } else {
        trial->routine = is_batch_case(p) ? routine->native : routine->fortran;
    }
    struct details *details = allocate(sizeof *details);
    *details = (struct details){
        .operation = routine->operation,
        .convention = routine->fortran ? FORTRAN : NATIVE,
        .probes = allocate(PROBE_VECTORS * (size_t)longest_side(p) * sizeof(struct ref_sum))};
    if (takes(routine->operation, 'R'))
        details->real_work = allocate((size_t)p->n * bytes_of(p->type));
    trial->details = details;
}

/* ---- The arguments ---- */

/* An address in an array, so many elements into each member. */
static void add_in_members(struct bound_call *bound, int which, int64_t position) {
    const struct operands *operands = bound->operands;
    const struct problem *p = &operands->problem;
    struct call *call = &bound->call;
    if (bound->details->operation->batch == BATCH_LISTED && which < PIVOTS) {
        add_pointer(call, operands->arrays[LISTS + which].host);
        return;
    }
    assert(bound->step_count <= LAPACK_ARRAYS);
    bound->steps[bound->step_count].word = call->count;
    bound->steps[bound->step_count++].bytes = member_stride(operands, which);
    add_word(call, (uintptr_t)operands->arrays[which].host + (size_t)position * bytes_of(p->type));
}

static void add_stride(struct bound_call *bound, int which) {
    const struct problem *p = &bound->operands->problem;
    if (bound->details->operation->batch != BATCH_STRIDED) return;
    size_t element = which == PIVOTS ? sizeof(int32_t) : bytes_of(p->type);
    add_integer(&bound->call, (int64_t)(member_stride(bound->operands, which) / element));
}

/* larfg takes the head of its vector apart, and a peer inverts a batch's C in place. */
static void add_matrix(struct bound_call *bound, char code) {
    const struct problem *p = &bound->operands->problem;
    const struct matrix *matrix = matrix_of(p, code);
    bool is_in_place = formula_of(p) == INVERT_INTO && bound->call.convention == FORTRAN;
    int64_t skipped = formula_of(p) == MAKE_REFLECTOR ? increment_of(matrix, 0) : 0;
    add_in_members(bound, is_in_place ? MATRIX_C : MATRIX_A + code - 'A',
                   start_of(matrix, 0) + skipped);
}

/* The rows of larfb's workspace. */
static int vectors_to_reflect(const struct problem *p) { return p->side == 'L' ? p->n : p->m; }

static void add_workspace(struct bound_call *bound, int size) {
    bound->work_word = bound->call.count;
    add_pointer(&bound->call, bound->details->work);
    add_integer(&bound->call, size);
}

/* For a code of struct operation's arguments. */
static void add_argument(struct bound_call *bound, const char *code) {
    const struct problem *p = &bound->operands->problem;
    struct call *call = &bound->call;
    switch (*code) {
    case ' ': break;
    case 'm': add_integer(call, p->m); break;
    case 'n': add_integer(call, p->n); break;
    case 'k': add_integer(call, p->k); break;
    case 'r': add_integer(call, p->sides); break;
    case '1': add_integer(call, 1); break;
    case 'i': add_integer(call, increment_of(&p->input, 0)); break;
    case 'l':
        add_integer(call, matrix_of(p, code[-1])->ld);
        add_stride(bound, MATRIX_A + code[-1] - 'A');
        break;
    case 'h': add_in_members(bound, MATRIX_B, start_of(&p->input, 0)); break;
    case 'L': add_in_members(bound, MATRIX_A, position_in(&p->a, 1, 0)); break;
    case 'D': add_in_members(bound, MATRIX_A, position_in(&p->a, 0, 0)); break;
    case 'U': add_in_members(bound, MATRIX_A, position_in(&p->a, 0, 1)); break;
    case 'E': add_in_members(bound, TAU, 0); break;
    case 'T':
    case 'P':
        add_in_members(bound, *code == 'T' ? TAU : PIVOTS, 0);
        add_stride(bound, *code == 'T' ? TAU : PIVOTS);
        break;
    case 'I': add_in_members(bound, INFOS, 0); break;
    case 'W': add_workspace(bound, bound->details->lwork); break;
    case 'w': add_workspace(bound, vectors_to_reflect(p)); break;
    case 'R': add_pointer(call, bound->details->real_work); break;
    default: add_matrix(bound, *code);
    }
}

static void bind_members(struct bound_call *bound, const struct trial *trial) {
    const struct problem *p = &trial->operands->problem;
    const struct details *details = trial->details;
    bool native = details->convention == NATIVE;
    *bound = (struct bound_call){.call = {.routine = trial->routine,
                                          .convention = details->convention,
                                          .returns = native ? STATUS : NOTHING},
                                 .operands = trial->operands,
                                 .details = details};
    add_letters(&bound->call, details->operation, p, trial->library->handle);
    for (const char *code = details->operation->arguments; *code; code++) add_argument(bound, code);
    if (native) add_integer(&bound->call, p->members);
    add_lengths_of_letters(&bound->call, details->operation);
}

/* ---- The workspace ---- */

/* Some libraries round the answer to the nearest float, which may be too small. */
static int query_workspace(const struct trial *trial) {
    enum ref_type type = trial->operands->problem.type;
    struct details *details = trial->details;
    union reals answer = {0};
    details->work = (char *)&answer;
    details->lwork = WORKSPACE_QUERY;
    struct bound_call query;
    bind_members(&query, trial);
    make_call(&query.call);
    details->work = NULL;
    double asked = ref_load(type, &answer, 0).re;
    asked += floor(asked * ref_epsilon(type));
    bool is_sane = asked >= 0 && asked <= INT_MAX;
    if (!is_sane) give_up(OUTCOME_FAILED, "asked for a workspace of %g", asked);
    return (int)fmax(asked, 1);
}

static void provide_workspace(const struct trial *trial) {
    const struct problem *p = &trial->operands->problem;
    struct details *details = trial->details;
    size_t elements = 0;
    if (takes(details->operation, 'w')) elements = (size_t)vectors_to_reflect(p) * (size_t)p->k;
    if (takes(details->operation, 'W')) {
        details->lwork = query_workspace(trial);
        elements = (size_t)details->lwork;
    }
    details->work_bytes = (size_t)whole_lines((int64_t)elements + 1) * bytes_of(p->type);
    details->work = allocate(details->work_bytes * (size_t)crew_size());
}

/* ---- Calling and timing ---- */

static void advance(struct call *call, const struct bound_call *bound, size_t members) {
    for (int i = 0; i < bound->step_count; i++)
        call->words[bound->steps[i].word] += members * bound->steps[i].bytes;
}

/* A single call's worker has a crew of one, and its library has the threads. */
static void call_on_share(const void *context, int thread, int threads) {
    const struct bound_call *bound = context;
    size_t members = count_members(bound->operands);
    size_t first = members * (size_t)thread / (size_t)threads;
    size_t end = members * (size_t)(thread + 1) / (size_t)threads;
    struct call call = bound->call;
    if (bound->work_word)
        call.words[bound->work_word] += (size_t)thread * bound->details->work_bytes;
    advance(&call, bound, first);
    for (size_t i = first; i < end; i++) {
        make_call(&call);
        advance(&call, bound, 1);
    }
}

static int call_on_every_member(const struct bound_call *bound) {
    if (bound->call.convention == NATIVE) return make_call(&bound->call);
    run_on_crew(call_on_share, bound);
    return 0;
}

/* Only the call that is checked comes here, since any other needs its operands restored. */
static int call_lapack(const struct trial *trial, const struct addresses *at, long repetitions) {
    (void)at;
    (void)repetitions;
    provide_workspace(trial);
    struct bound_call bound;
    bind_members(&bound, trial);
    return call_on_every_member(&bound);
}

static double time_restored_calls(void *context, long repetitions) {
    const struct bound_call *bound = context;
    double seconds = 0;
    for (long i = 0; i < repetitions; i++) {
        restore_outputs(bound->operands);
        double start = now();
        call_on_every_member(bound);
        seconds += now() - start;
    }
    return seconds;
}

static double time_lapack(const struct trial *trial, double seconds) {
    const struct operands *operands = trial->operands;
    struct bound_call bound;
    bind_members(&bound, trial);
    double calls = is_batch_case(&operands->problem) ? 1 : (double)count_members(operands);
    return best_batch(time_restored_calls, &bound, seconds) / calls;
}

/* ---- Checking ---- */

static bool has_same_bits(const struct operands *operands, const struct member *x,
                          const struct member *y, int which) {
    return !x->of[which] || memcmp(x->of[which], y->of[which], member_stride(operands, which)) == 0;
}

/* A member that has the bits of one that has passed needs no second look. */
static bool repeats_earlier_member(const struct operands *operands, size_t i) {
    size_t distinct = count_distinct_members(operands);
    assert(distinct > 0);
    if (i < distinct) return false;
    const struct member member = current_member(operands, i);
    const struct member twin = current_member(operands, i % distinct);
    for (int which = 0; which < LAPACK_ARRAYS; which++)
        if (!has_same_bits(operands, &member, &twin, which)) return false;
    return true;
}

static bool member_passes(const struct trial *trial, size_t i, struct label *fault) {
    const struct operands *operands = trial->operands;
    const struct details *details = trial->details;
    int32_t info = ((const int32_t *)operands->arrays[INFOS].host)[i];
    if (takes(details->operation, 'I') && info != 0) {
        *fault = label_of("gave a wrong result: info is %d", info);
        return false;
    }
    if (repeats_earlier_member(operands, i)) return true;
    const struct member given = given_member(operands, i);
    const struct member result = current_member(operands, i);
    for (int which = 0; which < LAPACK_ARRAYS; which++) {
        if (operands->arrays[which].initial || has_same_bits(operands, &given, &result, which))
            continue;
        *fault = label_of("wrote to an input");
        return false;
    }
    return check_lapack(&operands->problem, &given, &result, details->probes, fault);
}

static void check_every_member(const struct trial *trial) {
    for (size_t i = 0; i < count_members(trial->operands); i++) {
        struct label fault;
        if (member_passes(trial, i, &fault)) continue;
        if (is_batch_case(&trial->operands->problem)) append(&fault, ", in member %zu", i);
        give_up(OUTCOME_WRONG, "%s", fault.text);
    }
}

const struct workload lapack_call = {.choose = choose_lapack,
                                     .create = create_lapack_operands,
                                     .call = call_lapack,
                                     .check = check_every_member,
                                     .take_turn = time_lapack};
