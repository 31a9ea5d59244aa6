/* A model of Hopper's copy engine and its mbarriers. A box spoils its destination when it starts,
 * and lands only when a thread awaits its mbarrier and nobody else has yet to arrive there. A store
 * reads shared memory only at its wait, when that must not have changed since it started. */
#include "models/cuda/instructions/boxes.cuh"
#include "internal.h"

#include "fragment_layouts.h"

#include <string.h>

enum { RANK = 4, MAP_ALIGNMENT = 64, UNIT = 16, LONGEST_SIDE = 256, MOST_BOXES = 256 };
enum { MAP_MARK = 0x5eedb0c5, MBARRIER_MARK = 0x5e };

/* ---- Tensor maps ---- */

struct map {
    char *data;
    uint64_t sizes[RANK], steps[RANK];
    uint32_t box[RANK];
    uint32_t mark;
};
_Static_assert(sizeof(struct map) <= 128, "a map has room for what it describes");

/* Only what copy_box can express: bytes in four dimensions, whose box is as wide as its swizzle. */
CUresult cuTensorMapEncodeTiled(void *map, int type, uint32_t rank, void *data,
                                const uint64_t *sizes, const uint64_t *steps, const uint32_t *box,
                                const uint32_t *spacings, int interleave, int swizzle,
                                int promotion, int fill) {
    enum { UINT8 = 0, SWIZZLE_32B = 1, SWIZZLE_128B = 3, PROMOTION_L2_256B = 3 };
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_context());
    if (current_device()->major < 9 || (uintptr_t)map % MAP_ALIGNMENT || type != UINT8 ||
        rank != RANK || !data || (uintptr_t)data % UNIT || interleave || fill ||
        swizzle < SWIZZLE_32B || swizzle > SWIZZLE_128B || box[0] != (uint32_t)UNIT << swizzle ||
        promotion < 0 || promotion > PROMOTION_L2_256B)
        return CUDA_ERROR_INVALID_VALUE;
    struct map made = {.data = data, .mark = MAP_MARK};
    for (int d = 0; d < RANK; d++) {
        made.sizes[d] = sizes[d];
        made.steps[d] = d == 0 ? 1 : steps[d - 1];
        made.box[d] = box[d];
        const bool has_good_step =
            d == 0 || (made.steps[d] % UNIT == 0 && made.steps[d] >> 40 == 0);
        if (sizes[d] == 0 || sizes[d] > UINT64_C(1) << 32 || !has_good_step || box[d] == 0 ||
            box[d] > LONGEST_SIDE || spacings[d] != 1)
            return CUDA_ERROR_INVALID_VALUE;
    }
    memcpy(map, &made, sizeof made);
    return CUDA_SUCCESS;
}

static struct map map_at(const void *map, const char *place) {
    require_hopper(place);
    struct map found;
    memcpy(&found, map, sizeof found);
    if ((uintptr_t)map % MAP_ALIGNMENT || found.mark != MAP_MARK)
        device_fault("the map at %s was never made, or is not aligned to 64 bytes", place);
    return found;
}

void prefetch_map(const void *map) { map_at(map, "a prefetch"); }

/* ---- mbarriers ---- */

struct mbarrier {
    int32_t bytes;             /* that have been announced and have not come */
    uint8_t arrivals, awaited; /* in each phase, and still in this one */
    uint8_t parity, mark;
};
_Static_assert(sizeof(struct mbarrier) == sizeof(uint64_t), "the state is in the mbarrier itself");

static struct mbarrier *mbarrier_at(uint64_t *barrier, int block, const char *place) {
    struct mbarrier *found = in_block_of_pair(barrier, sizeof *barrier, block, place);
    if (found->mark != MBARRIER_MARK) device_fault("the mbarrier at %s was never made", place);
    return found;
}

void make_mbarrier_at(uint64_t *barrier, int arrivals, const char *place) {
    require_hopper(place);
    if (arrivals < 1 || arrivals > UINT8_MAX)
        device_fault("the mbarrier at %s is for %d arrivals, must be for 1 to 255", place,
                     arrivals);
    struct mbarrier *made = in_block_of_pair(barrier, sizeof *barrier, block_in_pair(), place);
    *made = (struct mbarrier){.arrivals = arrivals, .awaited = arrivals, .mark = MBARRIER_MARK};
}

static void end_phase_if_complete(struct mbarrier *barrier) {
    if (barrier->awaited > 0 || barrier->bytes != 0) return;
    barrier->awaited = barrier->arrivals;
    barrier->parity ^= 1;
}

void arrive_at(uint64_t *barrier, int block, int bytes, const char *place) {
    struct mbarrier *there = mbarrier_at(barrier, block, place);
    if (there->awaited == 0) device_fault("one thread too many arrives at %s", place);
    there->bytes += bytes;
    there->awaited--;
    end_phase_if_complete(there);
}

/* ---- Boxes ---- */

static struct box {
    struct map map;
    int corner[RANK];
    char *shared;
    struct mbarrier *barrier;
} in_flight[MOST_BOXES];
static int boxes_in_flight;

static int bytes_of(const struct map *map) {
    return (int)(map->box[0] * map->box[1] * map->box[2] * map->box[3]);
}

static struct box box_at(const void *map, const int corner[4], const void *in_shared,
                         const char *place) {
    struct box box = {.map = map_at(map, place)};
    memcpy(box.corner, corner, sizeof box.corner);
    if (shared_address(in_shared) % (8 * box.map.box[0]) || corner[0] % UNIT)
        device_fault("the box at %s is misaligned, must start where its swizzle does", place);
    if (corner[0] < 0) device_fault("the box at %s starts before its lines do", place);
    return box;
}

void start_box(void *to, const void *map, const int corner[4], uint64_t *barrier, bool to_both,
               const char *place) {
    struct box box = box_at(map, corner, to, place);
    for (int block = 0; block < 2; block++) {
        if (!to_both && block != block_in_pair()) continue;
        if (boxes_in_flight == MOST_BOXES)
            device_fault("too many boxes are in flight at %s", place);
        box.shared = in_block_of_pair(to, bytes_of(&box.map), block, place);
        box.barrier = mbarrier_at(barrier, block, place);
        memset(box.shared, POISON, bytes_of(&box.map));
        in_flight[boxes_in_flight++] = box;
    }
}

/* Finds the unit of a box that would start at byte `at` without the swizzle, and returns how many
 * of its bytes the array has. */
static size_t find_unit(const struct box *box, unsigned at, char **in_array) {
    const struct map *map = &box->map;
    uint64_t offset = 0;
    uint64_t rest_of_line = 0;
    for (int d = 0; d < RANK; at /= map->box[d], d++) {
        const uint64_t index = (int64_t)box->corner[d] + at % map->box[d];
        if (index >= map->sizes[d]) return 0;
        if (d == 0) rest_of_line = map->sizes[0] - index;
        offset += index * map->steps[d];
    }
    *in_array = map->data + offset;
    return rest_of_line < UNIT ? rest_of_line : UNIT;
}

static void land(const struct box *box) {
    memset(box->shared, 0, bytes_of(&box->map));
    for (int at = 0; at < bytes_of(&box->map); at += UNIT) {
        char *from = NULL;
        const size_t bytes = find_unit(box, at, &from);
        if (bytes) memcpy(box->shared + swizzled_address(at, box->map.box[0]), from, bytes);
    }
    box->barrier->bytes -= bytes_of(&box->map);
}

struct phase {
    struct mbarrier *barrier;
    int parity;
};

/* Boxes beyond the announced bytes stay in flight, as they may on the device. */
static bool has_ended(const void *data) {
    const struct phase *phase = data;
    struct mbarrier *barrier = phase->barrier;
    if (barrier->parity == phase->parity && barrier->awaited == 0) {
        int kept = 0;
        for (int b = 0; b < boxes_in_flight; b++) {
            if (in_flight[b].barrier == barrier && barrier->bytes > 0)
                land(&in_flight[b]);
            else
                in_flight[kept++] = in_flight[b];
        }
        boxes_in_flight = kept;
        end_phase_if_complete(barrier);
    }
    return barrier->parity != phase->parity;
}

void await_phase_at(uint64_t *barrier, int parity, const char *place) {
    struct phase phase = {mbarrier_at(barrier, block_in_pair(), place), parity};
    wait_until(has_ended, &phase, place);
}

/* ---- Stores ---- */

static struct store {
    struct box box;
    char *as_started;
    unsigned thread;
    const char *place;
} stores[MOST_BOXES];
static int stores_in_flight;

/* For each warp, a bit for each lane that has published since the warp's last store. */
static uint32_t published[MOST_THREADS / LANES];

void publish_to_engine(void) { published[thread_in_pair() / LANES] |= 1U << threadIdx.x % LANES; }

/* A box is taken to be the work of the warp that stores it. */
void start_store(const void *map, const int corner[4], const void *from, const char *place) {
    struct box box = box_at(map, corner, from, place);
    box.shared = in_block_of_pair(from, bytes_of(&box.map), block_in_pair(), place);
    if (box.map.sizes[0] % UNIT) device_fault("the store at %s is to lines of part units", place);
    if (published[thread_in_pair() / LANES] != UINT32_MAX)
        device_fault("not every lane has published what the store at %s reads", place);
    published[thread_in_pair() / LANES] = 0;
    if (stores_in_flight == MOST_BOXES) device_fault("too many stores are in flight at %s", place);
    count_call("store of a box");
    char *as_started = must_allocate(bytes_of(&box.map), 1);
    memcpy(as_started, box.shared, bytes_of(&box.map));
    stores[stores_in_flight++] = (struct store){box, as_started, thread_in_pair(), place};
}

static void land_store(const struct store *store) {
    const struct box *box = &store->box;
    if (memcmp(box->shared, store->as_started, bytes_of(&box->map)) != 0)
        device_fault("the box of the store at %s has changed before its wait", store->place);
    free(store->as_started);
    for (int at = 0; at < bytes_of(&box->map); at += UNIT) {
        char *to = NULL;
        if (find_unit(box, at, &to))
            memcpy(to, box->shared + swizzled_address(at, box->map.box[0]), UNIT);
    }
}

void await_stores(int pending) {
    int due = -pending;
    for (int s = 0; s < stores_in_flight; s++) due += stores[s].thread == thread_in_pair();
    int kept = 0;
    for (int s = 0; s < stores_in_flight; s++) {
        if (stores[s].thread == thread_in_pair() && due-- > 0)
            land_store(&stores[s]);
        else
            stores[kept++] = stores[s];
    }
    stores_in_flight = kept;
}

void abandon_boxes(void) {
    if (boxes_in_flight || stores_in_flight) device_fault("a block ends with boxes in flight");
    memset(published, 0, sizeof published);
}
