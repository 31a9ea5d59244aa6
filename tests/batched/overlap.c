/* The search for overlapping outputs, compiled alone: its answers against a map of the bytes, and
 * its work, which the compiler counts in basic blocks. It never touches the outputs, so their
 * addresses are made up. Scratch memory is this file's, and can be short. */
#include "api/footprint.h"
#include "harness/must.h"
#include "harness/runner.h"
#include "runtime/arena.h"

#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { ELEMENT = 8, MOST_MEMBERS = 1 << 15, MOST_GROUPS = 64, MAPPED = 1 << 18 };

static int64_t work;
static size_t most_scratch;
static uint64_t random_state = 1;

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the compiler calls it
void __sanitizer_cov_trace_pc(void) { work++; }

arena *tsri_own_arena(void) { return NULL; }

void *tsri_take(arena *from, size_t bytes) {
    (void)from;
    return bytes <= most_scratch ? must_allocate(1, bytes) : NULL;
}

void tsri_release(arena *to, void *mark) {
    (void)to;
    free(mark);
}

static int64_t draw(int64_t low, int64_t high) { return random_between(&random_state, low, high); }

static struct {
    int64_t groups, members, sizes[MOST_GROUPS];
    footprint each[MOST_GROUPS];
    int64_t first_element[MOST_MEMBERS];
} batch;

static int64_t describe(const void *context, int64_t group, footprint *each) {
    (void)context;
    *each = batch.each[group];
    return batch.sizes[group];
}

static int64_t find_overlap(void) {
    static const void *starts[MOST_MEMBERS];
    for (int64_t i = 0; i < batch.members; i++)
        // NOLINTNEXTLINE(performance-no-int-to-ptr): nothing is there
        starts[i] = (const void *)(uintptr_t)(0x7f00000000 + batch.first_element[i] * ELEMENT);
    work = 0;
    return tsri_find_overlap(&(output_list){starts, batch.groups, ELEMENT, NULL, describe});
}

/* ---- The answers ---- */

static bool is_taken[MAPPED];

static bool meets_taken(footprint f, int64_t first, bool takes) {
    bool meets = false;
    for (int64_t at = 0; at < f.run * f.runs; at++) {
        bool *element = &is_taken[first + at / f.run * f.stride + at % f.run];
        meets |= *element;
        *element |= takes;
    }
    return meets;
}

/* Members are thrown into a small space until they fit, so they interleave in every way. A few are
 * left where they first fall. Some groups are empty, or write nothing. */
static void draw_batch(bool *overlaps_earlier) {
    const int64_t most_in_group = draw(0, 1) ? 4 : 150;
    const int64_t longest_run = most_in_group == 4 && draw(0, 1) ? 150 : 3;
    const int64_t common_gap = draw(0, 1) * draw(1, 400);
    const int64_t space = most_in_group * draw(20, 200), careless = draw(0, 1) * most_in_group * 8;
    memset(is_taken, 0, sizeof is_taken);
    batch.groups = draw(1, 8);
    batch.members = 0;
    const bool is_scattered = draw(0, 2); /* too widely for a bitmap */
    for (int64_t g = 0; g < batch.groups; g++) {
        const footprint f = {.run = draw(1, longest_run),
                             .runs = draw(0, 6),
                             .stride = longest_run +
                                       (common_gap ? common_gap : draw(0, 300) >> draw(0, 8))};
        batch.each[g] = f;
        batch.sizes[g] = draw(0, most_in_group);
        for (int64_t i = 0; i < batch.sizes[g]; i++) {
            const bool may_overlap = careless && draw(1, careless) <= 16;
            int64_t first = draw(0, space);
            while (!may_overlap && meets_taken(f, first, false)) first++;
            overlaps_earlier[batch.members] = meets_taken(f, first, true);
            batch.first_element[batch.members++] = first;
        }
    }
    if (!is_scattered) return;
    batch.each[batch.groups] = (footprint){.run = 1, .runs = 1};
    batch.sizes[batch.groups++] = 1;
    overlaps_earlier[batch.members] = false;
    batch.first_element[batch.members++] = (int64_t)MAPPED << draw(0, 20);
}

static void *check_answers(void *context) {
    struct run *run = context;
    enum { CASES = 3000, ENOUGH_TO_TELL = 100 };
    static const size_t scratch_sizes[] = {SIZE_MAX, 40000, 0};
    static bool overlaps_earlier[MOST_MEMBERS];
    int tried = 0;
    int refused = 0;
    for (int64_t number = 0; number < cases_to_offer(run, CASES); number++) {
        if (!begin_case(run, 0)) continue;
        random_state = hash_pair(run->selection.seed, number);
        draw_batch(overlaps_earlier);
        most_scratch = scratch_sizes[number % COUNT(scratch_sizes)];
        const bool has_overlap = memchr(overlaps_earlier, true, batch.members);
        const int64_t found = find_overlap();
        const bool is_right = found < 0 ? !has_overlap : overlaps_earlier[found];
        count_check(run, is_right ? NULL : "the search and the map of the bytes disagree");
        tried++;
        if (has_overlap) refused++;
    }
    printf("%d of %d batches overlap\n", refused, tried);
    if (tried >= ENOUGH_TO_TELL && (refused < tried / 10 || refused > tried - tried / 10))
        count_check(run, "nearly all of the batches have the same answer");
    return NULL;
}

/* ---- The work ---- */

enum order { ASCENDING, DESCENDING, SHUFFLED, ORDERS };

/* Member i starts i * step elements on. */
struct arrangement {
    const char *name;
    int64_t run, runs, stride, step;
    bool interleaves;
};

static void arrange(const struct arrangement *a, enum order order, int64_t members,
                    int64_t groups) {
    batch.members = members;
    batch.groups = groups;
    for (int64_t g = 0; g < groups; g++) {
        batch.each[g] = (footprint){.run = a->run, .runs = a->runs, .stride = a->stride};
        batch.sizes[g] = members / groups;
    }
    for (int64_t i = 0; i < members; i++) {
        const int64_t place = order == SHUFFLED ? draw(0, i) : i;
        batch.first_element[i] = batch.first_element[place];
        batch.first_element[place] = (order == DESCENDING ? members - i : i) * a->step;
    }
}

/* The bound is the same for any order and number of members, and any length of run. */
static void check_work(struct run *run, const struct arrangement *a, enum order order,
                       int64_t members, int64_t groups) {
    enum { PER_MEMBER = 80, PER_INTERLEAVED_RUN = 25 };
    if (!begin_case(run, 0)) return;
    random_state = run->selection.seed;
    const bool needs_memory = a->interleaves || order == SHUFFLED;
    const int64_t bound = PER_MEMBER + (a->interleaves ? PER_INTERLEAVED_RUN * a->runs : 0);
    most_scratch = needs_memory ? SIZE_MAX : 0;
    arrange(a, order, members, groups);
    const bool is_accepted = find_overlap() < 0;
    const int64_t each = work / members;
    batch.first_element[members - 1] = batch.first_element[members / 3] + a->run - 1;
    most_scratch = SIZE_MAX;
    const bool good = is_accepted && each > 0 && each <= bound && find_overlap() == members - 1;
    printf("%s, order %d, %" PRId64 " members in %" PRId64 " groups: %" PRId64 " blocks each\n",
           a->name, order, members, groups, each);
    count_check(run, good ? NULL : "the search is wrong, or takes too many basic blocks");
}

static void *check_arrangements(void *run) {
    static const struct arrangement arrangements[] = {
        {"small matrices", 4, 4, 4, 16, false},
        {"small matrices far apart", 3, 3, 3, 1001, false},
        {"matrices in mappings of their own", 255, 255, 255, 65536, false},
        {"padded matrices", 1001, 1000, 1003, 1003001, false},
        {"blocks of a matrix", 301, 16, 301 * MOST_MEMBERS + 301, 301, true},
        {"rows of a matrix", 1, 16, MOST_MEMBERS + 1, 1, true},
    };
    for (int64_t i = 0; i < COUNT(arrangements); i++)
        for (enum order order = 0; order < ORDERS; order++) {
            check_work(run, &arrangements[i], order, 2048, 1);
            check_work(run, &arrangements[i], order, MOST_MEMBERS, MOST_GROUPS);
        }
    return NULL;
}

static const char *suite_name(int64_t suite) {
    static const char *const names[] = {"answers", "work", NULL};
    return names[suite];
}

/* On no more stack than a call may take. */
static void run_suite(struct run *run, int64_t suite) {
    enum { STACK = 48 << 10 };
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK > PTHREAD_STACK_MIN ? STACK : PTHREAD_STACK_MIN);
    void *(*check)(void *) = suite == 0 ? check_answers : check_arrangements;
    if (pthread_create(&thread, &attributes, check, run) != 0) give_up("pthread_create");
    pthread_join(thread, NULL);
}

int main(int argc, char **argv) {
    const struct family family = {
        .selection = EVERY_CASE, .suite_name = suite_name, .run_suite = run_suite};
    return run_on_cpu(&family, argc, argv);
}
