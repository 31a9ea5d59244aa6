/* The cases of `tiles`, cut for as many threads as they allow, however small they are. No two tasks
 * may change one byte, unless both hold a lock: with 4-bit elements that would be a race, and too
 * rare a one to wait for. The linker's --wrap puts these functions in the place of the pool. */
#include "family.h"
#include "harness/must.h"
#include "harness/target.h"
#include "runtime/team.h"

#include <pthread.h>

__typeof__(tsri_run) __wrap_tsri_run;
__typeof__(tsri_threads_worth) __wrap_tsri_threads_worth;
__typeof__(pthread_mutex_lock) __wrap_pthread_mutex_lock, __wrap_pthread_mutex_unlock;

/* A call's first output. Scales, which a quantize also writes, have whole bytes. */
static struct {
    const char *data;
    int64_t size;
} output;
static long divided_jobs;

static struct block upload_and_watch(const struct upload *upload) {
    const struct block block = host_target.upload(upload);
    if (upload->writable && !output.data) {
        output.data = block.data;
        output.size = upload->size;
    }
    return block;
}

static void release_and_forget(const struct block *block) {
    if (block->data == output.data) memset(&output, 0, sizeof output);
    host_target.release(block);
}

int __wrap_tsri_threads_worth(execution *e, int64_t nanoseconds) {
    (void)nanoseconds;
    return tsr_get_num_threads(e->handle);
}

static struct {
    int task;
    int64_t size; /* 0 outside a job of several tasks */
    struct history {
        char value;
        bool was_changed, was_shared, was_unlocked;
        int task;
    } * bytes;
} running;

static void note_changes(bool were_locked) {
    for (int64_t at = 0; at < running.size; at++) {
        struct history *byte = &running.bytes[at];
        if (output.data[at] == byte->value) continue;
        *byte =
            (struct history){output.data[at], true,
                             byte->was_shared || (byte->was_changed && byte->task != running.task),
                             byte->was_unlocked || !were_locked, running.task};
        if (!byte->was_shared || !byte->was_unlocked) continue;
        fprintf(stderr, "FAILED: task %d changes byte %ld after another\n", running.task, (long)at);
        abort();
    }
}

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex) {
    (void)mutex;
    note_changes(false);
    return 0;
}

int __wrap_pthread_mutex_unlock(pthread_mutex_t *mutex) {
    (void)mutex;
    note_changes(true);
    return 0;
}

void __wrap_tsri_run(execution *e, const job *work) {
    running.size = work->tasks > 1 ? output.size : 0;
    running.bytes = must_allocate(running.size, sizeof *running.bytes);
    for (int64_t at = 0; at < running.size; at++) running.bytes[at].value = output.data[at];
    divided_jobs += running.size > 0;
    for (running.task = 0; running.task < work->tasks; running.task++) {
        work->run(e, work->shared, running.task);
        note_changes(false);
    }
    running.size = 0;
    free(running.bytes);
}

int main(int argc, char **argv) {
    struct target watched = host_target;
    watched.upload = upload_and_watch;
    watched.release = release_and_forget;
    const struct family family = tile_family();
    const int status = run_on_target(&family, &watched, argc, argv);
    printf("%ld jobs had several tasks\n", divided_jobs);
    return status == EXIT_SUCCESS && divided_jobs == 0 ? EXIT_FAILURE : status;
}
