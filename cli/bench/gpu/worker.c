/* What the GPU's worker does on request. Every library meets the same arrays in it. */
#include "bench/worker.h"

#include "bench/calls.h"
#include "bench/check.h"
#include "bench/stopwatch.h"
#include "cublas.h"
#include "device.h"
#include "rotation.h"
#include "tile_worker.h"

#include <complex.h>
#include <dlfcn.h>
#include <stdio.h>

static struct rotation rotation;

/* One repetition of a task: a copy to the output, a call, or both. */
struct step {
    bool copies;
    const struct operation *operation; /* null if there is no call */
    const struct cublas *cublas;       /* null if it is ours */
    entrance routine;
    struct label symbol;
};

static struct step step_for(const struct request *request) {
    const struct routine *routine = rotation.host.problem.routine;
    if (request->peer) {
        char reason[PATH_MAX];
        const struct cublas *cublas = load_cublas(request->peer, reason);
        if (!cublas) abandon_device("%s", reason);
        struct label symbol = cublas_symbol(routine);
        return (struct step){false, routine->operation, cublas,
                             (entrance)dlsym(cublas->library, symbol.text), symbol};
    }
    if (request->task == TASK_COPY) return (struct step){.copies = true};
    bool copies = request->task != TASK_CALL;
    if (copies) routine = standard_form(routine);
    return (struct step){copies, routine->operation, .routine = routine->native};
}

static void require_step(const struct step *step, int status) {
    if (!step->cublas)
        require_success(status);
    else if (status)
        abandon_device("%s: %s", step->symbol.text, step->cublas->status_string(status));
}

static void set_pointer_mode(const struct step *step, tsr_pointer_mode mode) {
    require_step(step, step->cublas ? step->cublas->set_pointer_mode(step->cublas->handle, mode)
                                    : (int)tsr_set_pointer_mode(device.handle, mode));
}

/* A function's value stays on the device, or the time would include a wait for each. */
static void take_step(const struct step *step, struct operands operands) {
    if (step->copies)
        copy_on_device(operands.output, overwritten_operand(&operands), operands.output_bytes);
    if (!step->operation) return;
    bool is_function = step->operation->returns != RETURNS_STATUS;
    struct call call;
    operands.handle = step->cublas ? step->cublas->handle : device.handle;
    bind_call(&call, step->routine, NATIVE, step->operation, &operands);
    if (is_function) set_pointer_mode(step, TSR_POINTER_MODE_DEVICE);
    require_step(step, make_call(&call));
    if (is_function) set_pointer_mode(step, TSR_POINTER_MODE_HOST);
}

static void repeat_step(const struct step *step, size_t repetitions) {
    for (size_t i = 0; i < repetitions; i++) take_step(step, next_copy(&rotation));
}

/* Fresh outputs keep x = op(A) x from drifting far. The untimed steps push them out of L2 again,
 * and keep the device busy, so that the clock does not count the wait for the first launch. */
static double time_batch(void *context, long repetitions) {
    size_t count = (size_t)repetitions;
    load_outputs(&rotation);
    repeat_step(context, count < rotation.copies ? count : rotation.copies);
    start_device_clock();
    repeat_step(context, count);
    return stop_device_clock();
}

/* The value that a function has left in the output. An index has an int as its low half. */
static function_value value_in(const struct operands *host, enum returns returns) {
    if (returns == RETURNS_INDEX) return *(const int *)host->output;
    function_value value = (function_value)element_at(&host->problem, host->output, 0);
    return returns == RETURNS_REAL ? creal(value) : value;
}

/* On the last copy, which is right only if the copying was. */
static void call_and_check(const struct step *step, struct reply *reply) {
    const struct operands *host = &rotation.host;
    rotation.next = rotation.copies - 1;
    struct operands operands = next_copy(&rotation);
    if (works_in_place(&host->problem)) {
        load_outputs(&rotation);
    } else {
        poison_output(host);
        require_success(
            tsr_upload(device.handle, operands.output, host->output, host->output_bytes));
    }
    take_step(step, operands);
    require_success(tsr_download(device.handle, host->output, operands.output, host->output_bytes));
    enum returns returns = step->operation->returns;
    if (returns != RETURNS_STATUS) *(function_value *)host->output = value_in(host, returns);
    if (!check_output(host, reply->text, sizeof reply->text)) reply->outcome = OUTCOME_WRONG;
}

static void prepare(const struct request *request, struct reply *reply) {
    if (!rotation.copies) create_rotation(&rotation, &request->problem);
    struct step step = step_for(request);
    if (step.cublas && !step.routine) {
        reply->outcome = OUTCOME_MISSING;
        snprintf(reply->text, sizeof reply->text, "has no %s", step.symbol.text);
    } else if (request->task == TASK_CALL || request->task == TASK_COPY_AND_CALL) {
        call_and_check(&step, reply);
    }
}

static double time_task(const struct request *request) {
    struct step step = step_for(request);
    return best_batch(time_batch, &step, request->seconds);
}

static void become_gpu(int number, struct reply *reply) {
    open_device(number);
    snprintf(reply->text, sizeof reply->text, "%s", device.name.text);
    reply->gpu_memory = (double)device.memory_bytes;
}

static void find_cublas(const char *name, struct reply *reply) {
    const struct cublas *cublas = load_cublas(name, reply->text);
    if (cublas)
        snprintf(reply->text, sizeof reply->text, "%s", cublas->path);
    else
        reply->outcome = OUTCOME_MISSING;
}

void serve_gpu(const struct request *request, struct reply *reply) {
    *reply = (struct reply){.outcome = OUTCOME_OK};
    if (setjmp(device.on_failure)) {
        /* Once there is a device, the text follows the name of a library. */
        const char *verb = request->command == BECOME_GPU ? "" : "failed: ";
        reply->outcome = OUTCOME_FAILED;
        snprintf(reply->text, sizeof reply->text, "%s%s", verb, device.failure);
        return;
    }
    bool on_tiles = is_tile_case(&request->problem);
    switch (request->command) {
    case BECOME_GPU: become_gpu(request->gpu_number, reply); break;
    case LOAD_CUBLAS: find_cublas(request->peer, reply); break;
    case PREPARE: (on_tiles ? prepare_gpu_tiles : prepare)(request, reply); break;
    case TIME: reply->seconds = (on_tiles ? time_gpu_tiles : time_task)(request); break;
    case RELEASE:
        release_gpu_tiles();
        destroy_rotation(&rotation);
        break;
    default: abandon_device("this worker has only a GPU");
    }
}
