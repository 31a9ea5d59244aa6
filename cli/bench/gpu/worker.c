/* What the GPU's worker does on request. Every library meets the same arrays in it. */
#include "bench/worker.h"

#include "bench/calls.h"
#include "bench/check.h"
#include "bench/stopwatch.h"
#include "cublas.h"
#include "device.h"
#include "rotation.h"
#include "tile_worker.h"

#include <dlfcn.h>
#include <stdio.h>

static struct rotation rotation;

/* One repetition of a task: a copy to the output, a call, or both. */
struct step {
    bool copies;
    const struct routine *ours; /* or else cuBLAS's, if either */
    const struct cublas *cublas;
    cublas_caller *call;
    entrance routine;
    struct label symbol;
};

static struct step cublas_step(const struct request *request, const struct routine *routine) {
    char reason[PATH_MAX];
    struct step step = {.call = routine->operation->call_cublas,
                        .cublas = load_cublas(request->peer, reason),
                        .symbol = cublas_symbol(routine->type, routine->name + 1)};
    if (!step.cublas) abandon_device("%s", reason);
    step.routine = (entrance)dlsym(step.cublas->library, step.symbol.text);
    return step;
}

static struct step step_for(const struct request *request) {
    const struct routine *routine = rotation.host.problem.routine;
    if (request->peer) return cublas_step(request, routine);
    if (request->task == TASK_COPY) return (struct step){.copies = true};
    if (request->task == TASK_CALL) return (struct step){.ours = routine};
    return (struct step){.copies = true, .ours = standard_form(routine)};
}

static void take_step(const struct step *step, struct operands operands) {
    if (step->copies)
        copy_on_device(operands.output, overwritten_operand(&operands), operands.output_bytes);
    if (step->ours) {
        struct call call;
        operands.handle = device.handle;
        bind_call(&call, step->ours->native, NATIVE, step->ours->operation, &operands);
        require_success(make_call(&call));
    } else if (step->cublas) {
        operands.handle = step->cublas->handle;
        int status = step->call(step->routine, &operands);
        if (status)
            abandon_device("%s: %s", step->symbol.text, step->cublas->status_string(status));
    }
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
