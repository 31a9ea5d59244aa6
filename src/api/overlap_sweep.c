/* Visits the runs of sorted outputs from the lowest address to the highest. Two outputs overlap if
 * a run starts before the one before it ends. Only outputs that interleave are taken a run at a
 * time, and those wait in a priority queue between their runs. */
#include "api/overlap.h"

#include <stddef.h>

/* Outputs with equal strides come back in the order in which they left, so a ring keeps them sorted
 * at no cost. A run that would break the ring's order goes into a binary heap instead. */
typedef struct {
    next_run *ring, *heap;
    int64_t capacity, head, tail, in_ring, in_heap;
    uintptr_t ring_top; /* the address of the ring's latest run */
} run_queue;

/* In the heap, run i lies no higher in memory than runs 2i + 1 and 2i + 2. */
static void push_on_heap(next_run *heap, int64_t size, next_run run) {
    int64_t hole = size;
    while (hole > 0 && heap[(hole - 1) / 2].at > run.at) {
        heap[hole] = heap[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    heap[hole] = run;
}

/* `size` is what remains. The run that lay last sinks from the top to its place. */
static void drop_top_of_heap(next_run *heap, int64_t size) {
    int64_t hole = 0;
    for (int64_t child = 1; child < size; child = 2 * hole + 1) {
        if (child + 1 < size && heap[child + 1].at < heap[child].at) child++;
        if (heap[size].at <= heap[child].at) break;
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = heap[size];
}

static void push(run_queue *q, next_run run) {
    if (q->in_ring > 0 && run.at < q->ring_top) {
        push_on_heap(q->heap, q->in_heap, run);
        q->in_heap++;
        return;
    }
    q->ring[q->tail] = run;
    q->tail++;
    if (q->tail == q->capacity) q->tail = 0;
    q->ring_top = run.at;
    q->in_ring++;
}

/* Null if the queue is empty. */
static const next_run *lowest_in(const run_queue *q) {
    const next_run *of_ring = q->in_ring > 0 ? &q->ring[q->head] : NULL;
    if (q->in_heap == 0) return of_ring;
    return of_ring && of_ring->at <= q->heap->at ? of_ring : q->heap;
}

static next_run pop(run_queue *q, const next_run *lowest) {
    next_run run = *lowest;
    if (lowest == q->heap) {
        q->in_heap--;
        drop_top_of_heap(q->heap, q->in_heap);
        return run;
    }
    q->head++;
    if (q->head == q->capacity) q->head = 0;
    q->in_ring--;
    return run;
}

bool tsri_sweep_outputs(const output_list *list, const listed_output *sorted, int64_t count,
                        next_run *room, listed_output found[2]) {
    run_queue waiting = {.ring = room, .heap = room + count, .capacity = count};
    const listed_output *next = sorted; /* the lowest output that the sweep has not begun */
    const listed_output *end = sorted + count;
    int64_t outlined = next->group;
    group_outline outline = outline_of(list, outlined);
    uintptr_t reached = 0;              /* the end of the latest run */
    const listed_output *latest = next; /* its owner */
    for (const next_run *lowest = NULL; lowest || next < end; lowest = lowest_in(&waiting)) {
        next_run run;
        if (lowest && (next == end || lowest->at <= next->start)) {
            run = pop(&waiting, lowest);
        } else {
            if (next->group != outlined) {
                outlined = next->group;
                outline = outline_of(list, outlined);
            }
            run = (next_run){.at = next->start,
                             .run = outline.run,
                             .stride = outline.stride,
                             .end = next->start + outline.extent,
                             .owner = next};
            next++;
            /* If no other output reaches into its gaps, it counts as one long run. */
            bool has_empty_gaps = !lowest && (next == end || run.end <= next->start);
            if (has_empty_gaps) run.run = outline.extent;
        }
        if (run.at < reached) {
            found[0] = *latest;
            found[1] = *run.owner;
            return true;
        }
        reached = run.at + run.run;
        latest = run.owner;
        run.at += run.stride;
        if (reached < run.end) push(&waiting, run);
    }
    return false;
}
