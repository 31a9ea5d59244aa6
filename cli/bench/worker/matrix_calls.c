/* The workloads that call a routine of the table on matrices and vectors. */
#include "bench/gpu/device.h"
#include "calls.h"
#include "workload.h"

#include <ctype.h>

/* What choose has found out, beside the routine's address. */
struct choice {
    const struct operation *operation;
    enum convention convention;
    bool copies_first; /* each call starts by copying its operand to the output */
};

static struct label cublas_symbol(const struct routine *routine) {
    return label_of("cublas%c%s%s", toupper((unsigned char)*routine->name), routine->name + 1,
                    routine->operation->formula == GEAM ? "" : "_v2");
}

/* On the CPU, Tessera is called through the same entrance as its peers. The baseline of an _into
 * form is a copy, and then the native call in place. */
static void choose_routine(struct trial *trial, const struct problem *problem) {
    bool in_place_of_into = trial->is_baseline && problem->rival == RIVAL_COPY;
    const struct routine *routine =
        in_place_of_into ? standard_form(problem->routine) : problem->routine;
    bool native = has_device() || !problem->routine->fortran;
    if (trial->library->module)
        choose_symbol(trial, native ? cublas_symbol(routine) : label_of("%s_", routine->name));
    else
        trial->routine = native ? routine->native : routine->fortran;

    /* rotg and rotmg would soon be rotating zeros. */
    bool wears_out = formula_of(problem) == MAKE_ROTATION || formula_of(problem) == MAKE_MODIFIED;
    struct choice *choice = allocate(sizeof *choice);
    *choice = (struct choice){.operation = routine->operation,
                              .convention = native ? NATIVE : FORTRAN,
                              .copies_first = in_place_of_into || wears_out};
    trial->details = choice;
}

static int call_routine(const struct trial *trial, const struct addresses *at, long repetitions) {
    const struct problem *problem = &trial->operands->problem;
    const struct choice *choice = trial->details;
    struct call call = {.routine = trial->routine, .convention = choice->convention};
    bind_call(&call, choice->operation, problem, trial->library->handle, at);
    const void *operand = choice->copies_first ? at->of[overwritten_array(problem)] : NULL;
    size_t bytes = trial->operands->arrays[ARRAY_OUTPUT].bytes;

    /* A function's value stays on the device, or the time would include a wait for each. */
    bool value_on_device = has_device() && is_function(problem);
    if (value_on_device) set_pointer_mode(trial->library, TSR_POINTER_MODE_DEVICE);
    int status = 0;
    for (long i = 0; i < repetitions; i++) {
        if (operand) copy_memory(call.output, operand, bytes);
        status = make_call(&call);
    }
    if (value_on_device && status == 0) set_pointer_mode(trial->library, TSR_POINTER_MODE_HOST);
    return status;
}

/* An _invariant form has that mode on, and its baseline has it off. Other cases get the mode that
 * the environment has set. */
static int call_in_mode(const struct trial *trial, const struct addresses *at, long repetitions) {
    if (trial->operands->problem.rival != RIVAL_USUAL_MODE)
        return call_routine(trial, at, repetitions);
    tsr_handle h = trial->library->handle;
    int before = tsr_get_batch_invariant(h);
    tsr_set_batch_invariant(h, !trial->is_baseline);
    int status = call_routine(trial, at, repetitions);
    tsr_set_batch_invariant(h, before);
    return status;
}

/* A GPU keeps its random A, since there each batch starts from fresh outputs. */
static void check_and_steady(const struct trial *trial) {
    const struct problem *problem = &trial->operands->problem;
    struct label fault;
    if (!check_matrices(trial->operands, &fault)) give_up(OUTCOME_WRONG, "%s", fault.text);
    bool drifts = problem->a.structure == TRIANGULAR && works_in_place(problem->routine->operation);
    if (drifts && !has_device()) make_a_near_identity(trial->operands);
}

const struct workload matrix_call = {.choose = choose_routine,
                                     .create = create_matrices,
                                     .call = call_in_mode,
                                     .check = check_and_steady};

/* For a GPU's peak rate, where no result matters. */
const struct workload unchecked_call = {
    .choose = choose_routine, .create = create_matrices, .call = call_routine};
