/* The cases of `tiles`, cut for as many threads as they allow, however small they are. No two tasks
 * may change one byte: with 4-bit elements that would be a race, and too rare a one to wait for.
 * The linker's --wrap puts these functions in the place of the thread pool. */
#include "harness/must.h"
#include "runner.h"
#include "runtime/pool.h"

__typeof__(tsri_run) __wrap_tsri_run;
__typeof__(tsri_threads_worth) __wrap_tsri_threads_worth;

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

int __wrap_tsri_threads_worth(tsr_handle h, int64_t nanoseconds) {
    (void)nanoseconds;
    return tsr_get_num_threads(h);
}

void __wrap_tsri_run(tsr_handle h, const job *work) {
    (void)h;
    const int64_t size = work->tasks > 1 ? output.size : 0;
    char *before = must_allocate(size, 1);
    bool *was_changed = must_allocate(size, sizeof *was_changed);
    divided_jobs += size > 0;
    for (int task = 0; task < work->tasks; task++) {
        if (size) memcpy(before, output.data, size);
        work->run(work->context, task);
        for (int64_t at = 0; at < size; at++) {
            if (output.data[at] == before[at]) continue;
            if (was_changed[at]) {
                fprintf(stderr, "FAILED: task %d changes byte %ld after another\n", task, (long)at);
                abort();
            }
            was_changed[at] = true;
        }
    }
    free(before);
    free(was_changed);
}

int main(int argc, char **argv) {
    struct target watched = host_target;
    watched.upload = upload_and_watch;
    watched.release = release_and_forget;
    const int status = run_tile_tests(&watched, argc, argv);
    printf("%ld jobs had several tasks\n", divided_jobs);
    return status == EXIT_SUCCESS && divided_jobs == 0 ? EXIT_FAILURE : status;
}
