/* A model of cp.async. A copy spoils its destination when it starts, and lands only at its wait.
 * So a kernel goes wrong if it reads too early, or starts a copy over what is still being read. */
#include "models/cuda/instructions/copies.cuh"
#include "internal.h"

enum { MOST_COPIES = 512, MOST_PENDING_GROUPS = 7 };

struct copy {
    char *to;
    const char *from;
    unsigned group;
    uint8_t bytes, held;
};

/* A thread's copies in flight are those from `landed` to `started`, in a ring. */
static struct queue {
    struct copy *copies;
    unsigned landed, started, groups;
} queues[MOST_THREADS];

void start_copy(int bytes, void *to, const void *from, int held, const char *place) {
    if ((bytes != 4 && bytes != 8 && bytes != 16) || held < 0 || held > bytes)
        device_fault("the copy at %s is of %d bytes out of %d", place, held, bytes);
    if ((uintptr_t)to % bytes || (uintptr_t)from % bytes)
        device_fault("the copy at %s is misaligned, must be aligned to %d bytes", place, bytes);
    if (!is_shared(to) || is_shared(from))
        device_fault("the copy at %s must go from global to shared memory", place);
    struct queue *queue = &queues[thread_in_pair()];
    if (!queue->copies) queue->copies = must_allocate(MOST_COPIES, sizeof *queue->copies);
    if (queue->started - queue->landed == MOST_COPIES)
        device_fault("a thread has over %d copies in flight at %s", MOST_COPIES, place);
    queue->copies[queue->started++ % MOST_COPIES] =
        (struct copy){to, from, queue->groups, bytes, held};
    for (int at = 0; at < bytes; at += 4) *(volatile int32_t *)((char *)to + at) = -1;
}

void commit_copies(void) { queues[thread_in_pair()].groups++; }

/* The accesses are volatile, since a call of memcpy would take ten times as long. */
static void land(const struct copy *copy) {
    int at = 0;
    for (; at + 4 <= copy->held; at += 4)
        *(volatile int32_t *)(copy->to + at) = *(const int32_t *)(copy->from + at);
    for (; at < copy->bytes; at++)
        *(volatile char *)(copy->to + at) = (char)(at < copy->held ? copy->from[at] : 0);
}

void await_copies(int pending) {
    if (pending < 0 || pending > MOST_PENDING_GROUPS)
        device_fault("a wait leaves %d groups of copies, must leave 0 to 7", pending);
    struct queue *queue = &queues[thread_in_pair()];
    for (; queue->landed != queue->started; queue->landed++) {
        const struct copy *copy = &queue->copies[queue->landed % MOST_COPIES];
        if (queue->groups - copy->group <= (unsigned)pending) break;
        land(copy);
    }
}

void abandon_copies(void) {
    const struct queue *queue = &queues[thread_in_pair()];
    if (queue->landed != queue->started) device_fault("a thread ends with copies in flight");
}
