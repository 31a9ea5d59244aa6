/* A large product by a team, which packs each block once and shares it.
 *
 * The team goes through the terms in stages of DEPTH. In a stage it first packs B, if that needs
 * packing. Then each task packs a block of A into its own cache, and runs a nested job whose tasks
 * are the pieces of C beside that block:
 *
 *                   +--+--+--+--+--+--+
 *                   |  |  |  |  |  |  |  B, which all share
 *                   +--+--+--+--+--+--+
 *        +------+   +--+--+--+--+--+--+
 *        |task 0|   |0 |0 |0 |0 |0 |0 |  Each piece shows the rank that did it. Rank 0 was done
 *        +------+   +--+--+--+--+--+--+  first, and helped rank 1 with the block that rank 1 had
 *        |task 1|   |1 |1 |1 |1 |0 |1 |  packed.
 *        +------+   +--+--+--+--+--+--+
 *
 * So a slow member delays a stage by no more than a piece. There is one packed B, and each L3 cache
 * gets its own copy by reading that.
 *
 * If A has too few blocks for the team, the columns are cut into groups too. The team then packs
 * all of the stage's A beside B, and each task copies its block from there. It could use that where
 * it lies, but on Ice Lake two cores that keep reading one block each run a quarter slower.
 * If B then needs no packing, a stage takes several blocks of terms, which each task does in turn.
 */
#include "cpu/matmul/blocking.h"

enum {
    /* Below this, the side that a grid would pack again and again is small. */
    SHORTEST_SIDE = 256,
    /* Each stage ends with a barrier, and members that help out fetch a second block of A. A stage
     * must last this long to repay that. */
    SHORTEST_STAGE_NS = 100000,
    /* Two threads on a grid pack nothing more than twice, so they gain only from the balance. A
     * nested product always needs that, since its helper comes from other work at any time. */
    SHORTEST_STAGE_OF_TWO_NS = 2000000,
    /* Each block of A reads all of its columns of B. With a lower one, a team would ask too much of
     * the L3 cache: this one needs 2 bytes for every 32 multiply-adds in double precision. */
    LOWEST_BLOCK = 4 * TALLEST_STRIP,
    /* Of the 16 MiB for each thread that docs/behaviour.md allows, this leaves room for A. */
    MOST_KEPT_BYTES_PER_THREAD = 12 << 20,
    /* A stage of several blocks of terms has at most this much of the shared A. */
    LONG_STAGE_BYTES = 8 << 20,
    MOST_PIECES = INT32_MAX, /* of a block, since they are tasks */
};

typedef struct {
    blocking how;
    int threads;
    range rows, columns, terms;
    int64_t depth;      /* of a whole stage: a multiple of DEPTH */
    int blocks, groups; /* of rows, and of columns */
    scalar *shared_a;   /* null unless the team packs it */
    room_for_b b;
} stage;

/* What a task shows to those who help with it. */
typedef struct {
    const stage *stage;
    range rows, columns, terms;
    block_product product;
    int owner; /* the rank whose cache the next block should come to */
} task_at_hand;

static int count_chunks(range columns) { return (int)divide_up(length_of(columns), CHUNK_COLUMNS); }

static range chunk_of(range columns, int chunk) {
    return piece_at(columns.begin + (int64_t)chunk * CHUNK_COLUMNS, CHUNK_COLUMNS, columns.end);
}

/* Beside half a C, the blocks are taken from both ends in turn, so that each pair has the
 * same work. */
static range rows_of_block(const stage *s, int index) {
    if (s->how.p->c_structure != GENERAL)
        index = index % 2 == 0 ? index / 2 : s->blocks - 1 - index / 2;
    /* A block of the shared A must start on a strip. */
    return even_part_of(s->rows, s->shared_a ? TALLEST_STRIP : LINE, s->blocks, index);
}

/* A group's share of the chunks that meet these rows. */
static range columns_of_group(const stage *s, range rows, int group) {
    range needed = columns_beside(s->how.p, rows, s->columns);
    needed.begin -= (needed.begin - s->columns.begin) % CHUNK_COLUMNS;
    return even_part_of(needed, CHUNK_COLUMNS, s->groups, group);
}

static int64_t scalars_of_block(const stage *s, range rows, range terms) {
    return round_up(length_of(rows), TALLEST_STRIP) * products_in(s->how.p) * length_of(terms);
}

/* Where the shared A has the strips from this row on, for one block of terms. */
static scalar *shared_strips(const stage *s, int64_t row, range terms) {
    return s->shared_a + scalars_of_block(s, s->rows, (range){s->terms.begin, terms.begin}) +
           scalars_of_block(s, (range){s->rows.begin, row}, terms);
}

static int strips_of_rows(const stage *s) {
    return (int)divide_up(length_of(s->rows), TALLEST_STRIP);
}

static int strips_to_share(const stage *s) {
    return s->shared_a ? strips_of_rows(s) * (int)divide_up(length_of(s->terms), DEPTH) : 0;
}

/* The first tasks are the strips of A, if that is shared, and the others are the chunks of B. */
static void pack_task(UNUSED execution *e, const void *shared, int task) {
    const stage *s = shared;
    if (task < strips_to_share(s)) {
        int64_t strip = task % strips_of_rows(s);
        int64_t block_of_terms = task / strips_of_rows(s);
        range rows = piece_at(s->rows.begin + strip * TALLEST_STRIP, TALLEST_STRIP, s->rows.end);
        range terms = piece_at(s->terms.begin + block_of_terms * DEPTH, DEPTH, s->terms.end);
        pack_a(&s->how, rows, terms, shared_strips(s, rows.begin, terms));
        return;
    }
    range chunk = chunk_of(s->columns, task - strips_to_share(s));
    if (!stays_in_place(&s->how, s->terms, chunk)) pack_chunk(&s->how, s->terms, chunk, &s->b);
}

static void piece_task(execution *e, const void *shared, int task) {
    const task_at_hand *own = shared;
    const stage *s = own->stage;
    block_product product = own->product;
    forecast nothing = {0};
    if (product.far && e->rank != own->owner) product.far = &nothing;
    room_for_b packed = s->b;
    multiply_columns(&s->how, own->rows, own->terms, chunk_of(own->columns, task), &packed,
                     &product);
}

/* A member is dealt a run of blocks, and the same run in the next stage. */
static forecast forecast_after(const task_at_hand *own, int index) {
    const stage *s = own->stage;
    if (s->groups > 1) return (forecast){0};
    int run = (int)max(s->blocks / s->threads, 1);
    int next = index + 1;
    range terms = s->terms;
    if (next % run == 0 || next == s->blocks) {
        next -= run;
        terms = piece_at(terms.end, DEPTH, s->how.p->k);
    }
    int64_t elements_before = length_of(own->rows) * length_of(own->columns);
    return forecast_of_a(&s->how, rows_of_block(s, next), terms, elements_before);
}

static void fetch_block(const stage *s, range rows, range terms, scalar *room) {
    if (!s->shared_a) {
        pack_a(&s->how, rows, terms, room);
        return;
    }
    s->how.kernels->deliver(scalars_of_block(s, rows, terms), 1,
                            shared_strips(s, rows.begin, terms), 0, EVERY_DIAGONAL,
                            &(destination){.c = room});
}

static void block_task(execution *e, const void *shared, int task) {
    const stage *s = shared;
    int index = task % s->blocks;
    task_at_hand own = {.stage = s, .rows = rows_of_block(s, index), .owner = e->rank};
    own.columns = columns_of_group(s, own.rows, task / s->blocks);
    if (length_of(own.columns) <= 0) return;
    range first_terms = piece_at(s->terms.begin, DEPTH, s->terms.end);
    scalar *room = take_scratch(e, scalars_of_block(s, own.rows, first_terms) * sizeof *room);
    if (!room) {
        multiply_part(e, s->how.p, own.rows, own.columns, s->terms);
        return;
    }

    int64_t time = time_to_multiply(length_of(own.rows), length_of(own.columns), s->how.depth);
    for (int64_t t = s->terms.begin; t < s->terms.end; t += DEPTH) {
        own.terms = piece_at(t, DEPTH, s->terms.end);
        if (s->how.packs_a) fetch_block(s, own.rows, own.terms, room);
        place_a(&s->how, own.rows, own.terms, room, &own.product);
        forecast next_a = forecast_after(&own, index);
        own.product.far = s->how.prefetches ? &next_a : NULL;
        tsri_run(e, &(job){.run = piece_task,
                           .shared = &own,
                           .tasks = count_chunks(own.columns),
                           .nanoseconds = time});
    }
    release_scratch(e, room);
}

static void run_stage(execution *e, const stage *s) {
    enum { USES_PER_PACKING = 32 }; /* Packing from memory takes as long as this many uses. */
    int64_t rows = length_of(s->rows);
    int64_t columns = length_of(s->columns);
    int64_t terms = length_of(s->terms);
    int64_t packed = (s->shared_a ? rows : 0) + (s->how.packs_b ? columns : 0);
    int chunks = s->how.packs_b ? count_chunks(s->columns) : 0;
    tsri_run(e, &(job){.run = pack_task,
                       .shared = s,
                       .tasks = strips_to_share(s) + chunks,
                       .nanoseconds = time_to_multiply(packed, USES_PER_PACKING, terms)});
    tsri_run(e, &(job){.run = block_task,
                       .shared = s,
                       .tasks = s->blocks * s->groups,
                       .nanoseconds = time_of_chains(s->how.p, rows, columns, terms),
                       .nests = true});
}

/* Each member gets the same number of tasks, or as nearly as groups allow, so that none needs help
 * unless it is slow. There are as few groups as keep the blocks tall, but no block outgrows the
 * cache. */
static void cut_into_tasks(stage *s) {
    int64_t rows = length_of(s->rows);
    int64_t tallest = rows_for_cache(tsri_share_of_l2(s->threads), s->how.depth);
    int64_t fewest_blocks = divide_up(rows, tallest);
    int64_t tall_blocks = max(rows / LOWEST_BLOCK, 1);
    int64_t tasks = s->how.p->c_structure == GENERAL ? s->threads : 2 * s->threads;
    int64_t groups = max(min(divide_up(tasks, tall_blocks), tasks / fewest_blocks), 1);
    int64_t blocks = groups == 1 ? round_up(fewest_blocks, tasks) : tasks / groups;
    s->blocks = (int)min(blocks, divide_up(rows, TALLEST_STRIP));
    s->groups = (int)groups;
}

/* Chooses the depth of the stages, takes the memory for what the team shares, and returns it. */
static scalar *take_shared_room(execution *e, stage *s) {
    bool shares_a = s->how.packs_a && s->groups > 1;
    int64_t block_bytes = scalars_of_block(s, s->rows, whole(DEPTH)) * SCALAR_BYTES;
    s->depth = DEPTH * (shares_a && !s->how.packs_b ? max(LONG_STAGE_BYTES / block_bytes, 1) : 1);
    int64_t of_a = shares_a ? scalars_of_block(s, s->rows, whole(min(s->how.p->k, s->depth))) : 0;
    int64_t of_b = s->how.packs_b ? length_of(s->columns) * s->how.depth : 0;
    scalar *room = take_scratch(e, (of_a + of_b) * sizeof *room);
    if (!room) return NULL;
    s->shared_a = shares_a ? room : NULL;
    s->b = (room_for_b){room + of_a, .chunk = CHUNK_COLUMNS, .keeps = true, .kept = s->columns};
    return room;
}

/* Returns false, having written nothing, if there is no memory. */
static bool multiply_run(execution *e, const blocking *how, int threads, range columns) {
    stage s = {.how = *how,
               .threads = threads,
               .rows = rows_beside(how->p, whole(how->p->m), columns),
               .columns = columns};
    cut_into_tasks(&s);
    scalar *room = take_shared_room(e, &s);
    if (!room) return false;
    for (int64_t t = 0; t < how->p->k; t += s.depth) {
        s.terms = piece_at(t, s.depth, how->p->k);
        run_stage(e, &s);
    }
    release_scratch(e, room);
    return true;
}

/* A would be packed again for each run of columns, so there is one run if the memory allows. Even
 * if B then outgrows the L3 cache, a whole block of A uses each element that is fetched. */
static int64_t choose_width(const blocking *how, int threads) {
    int64_t widest = (int64_t)CHUNK_COLUMNS * MOST_PIECES;
    if (how->packs_b)
        widest = (int64_t)threads * MOST_KEPT_BYTES_PER_THREAD / (how->depth * SCALAR_BYTES);
    int64_t runs = divide_up(how->p->n, widest);
    return round_up(divide_up(how->p->n, runs), CHUNK_COLUMNS);
}

static bool suits_stages(const execution *e, const matmul *p, int threads) {
    if (min(p->m, p->n) < SHORTEST_SIDE) return false;
    int64_t nanoseconds = time_of_chains(p, p->m, p->n, min(p->k, DEPTH)) / threads;
    return nanoseconds >= (threads == 2 && !e->team ? SHORTEST_STAGE_OF_TWO_NS : SHORTEST_STAGE_NS);
}

bool multiply_in_stages(execution *e, const matmul *p, int threads) {
    if (!suits_stages(e, p, threads)) return false;
    blocking how = blocking_for(p, p->m, p->n);
    int64_t width = choose_width(&how, threads);
    for (int64_t j = 0; j < p->n; j += width) {
        range columns = piece_at(j, width, p->n);
        if (multiply_run(e, &how, threads, columns)) continue;
        if (j == 0) return false;
        multiply_part(e, p, whole(p->m), columns, whole(p->k));
    }
    return true;
}
