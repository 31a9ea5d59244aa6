/* The steps of QR with column pivoting, and the schedule that pivoted_qr.h pictures. */
#include "lapack/pivoted_qr/steps.h"
#include "lapack/qr/qr.h"

/* Numbers the columns, and moves the fixed ones to the front. Returns how many those are. */
static int64_t gather_fixed_columns(const pivoted_qr *f) {
    int64_t fixed = 0;
    for (int64_t j = 0; j < f->a.columns; j++) {
        bool is_fixed = index_at(f->order, j) != 0;
        set_index(f->order, j, j + 1);
        if (!is_fixed) continue;
        if (j != fixed) exchange_columns(f, f->a.rows, fixed, j);
        fixed++;
    }
    return fixed;
}

static void factor_fixed_columns(execution *e, dense a, int64_t count, scalar *tau) {
    dense fixed = block(a, 0, 0, a.rows, count);
    factor_qr(e, fixed, tau);
    if (count == a.columns) return;
    reflectors q = stored_reflectors(fixed, false, tau);
    reflect(e, &q, true, as_it_lies(block(a, 0, count, a.rows, a.columns - count)));
}

/* ---- The schedule ---- */

/* A longer block fetches the sleepers less often, but more of them wake, in small batches. Among a
 * few columns, those would be most of the work. */
static int64_t choose_block_length(const pivoted_qr *f, int64_t k) {
    enum { FEW_COLUMNS_LEFT = 48, BLOCK_AMONG_FEW = 4, SHORTEST_BLOCK = 8, ORDER_PER_STEP = 64 };
    if (f->a.columns - k <= FEW_COLUMNS_LEFT) return BLOCK_AMONG_FEW;
    int64_t length = clamp((f->steps.end - k) / ORDER_PER_STEP, SHORTEST_BLOCK, LONGEST_BLOCK);
    return length / REFLECTOR_GROUP * REFLECTOR_GROUP;
}

/* A few short columns are all kept awake, since waking them by turns would take more batches. */
static bool lets_columns_sleep(const pivoted_qr *f, int64_t k) {
    enum { MOST_SCALARS_AWAKE = 2048 };
    return (f->a.rows - k) * (f->a.columns - k) > MOST_SCALARS_AWAKE;
}

/* Among the columns from k on, none of which is awake. */
static candidate best_sleeper(const pivoted_qr *f, int64_t k) {
    candidate best = NO_CANDIDATE;
    for (int64_t j = k; j < f->a.columns; j++)
        if (f->records.norms[j] > best.norm) best = (candidate){j, f->records.norms[j]};
    return best;
}

typedef struct {
    int64_t awake;
    candidate best; /* of the columns that are up to date */
} standings;

static void wake(execution *e, const pivoted_qr *f, int64_t k, real least, standings *now) {
    sweep s = {.until = k, .leaves_awake = true, .least = least};
    sweep_result woken = sweep_columns(e, f, &s, f->a.columns - k - now->awake);
    now->awake += woken.columns;
    now->best = better_of(now->best, woken.best);
}

/* Finds the column for step k, inside a block. */
static void prepare_step(execution *e, const pivoted_qr *f, int64_t k, standings *now) {
    sweep s = {.until = k, .of_awake = true, .leaves_awake = true};
    now->best = sweep_columns(e, f, &s, now->awake).best;
    if (!lets_columns_sleep(f, f->block.begin)) {
        wake(e, f, k, 0, now);
        return;
    }
    if (now->awake == 0) wake(e, f, k, best_sleeper(f, k).norm, now);
    wake(e, f, k, now->best.norm, now);
}

/* Brings every column to the end of the block, and finds the one for the next step. */
static void finish_block(execution *e, const pivoted_qr *f, standings *now) {
    int64_t k = f->block.end;
    int64_t asleep = f->a.columns - k - now->awake;
    candidate of_sleepers = sweep_columns(e, f, &(sweep){.until = k}, asleep).best;
    candidate of_others =
        sweep_columns(e, f, &(sweep){.until = k, .of_awake = true}, now->awake).best;
    *now = (standings){.awake = 0, .best = better_of(of_sleepers, of_others)};
}

/* ---- The steps ---- */

static void take_step(execution *e, const pivoted_qr *f, int64_t k, standings *now) {
    int64_t chosen = now->best.column;
    if (signbit(f->records.norms[chosen])) now->awake--;
    settle_column(f, column_of(f, chosen), f->records.settled[chosen], k);
    bring_to_front(f, k, chosen);
    make_reflector(e, f, k);
    reflector_group group = group_of_step(f, k);
    bool is_needed = k > group.head && k + 1 < f->a.columns;
    if (is_needed) f->kernels->find_overlaps(&group, (int)(k - group.head));
}

void factor_pivoted_qr(execution *e, dense a, indices order, scalar *tau, column_records room) {
    overlap_row overlaps[LONGEST_BLOCK];
    pivoted_qr f = {.kernels = active_pivoted_qr_kernels(),
                    .a = a,
                    .order = order,
                    .tau = tau,
                    .records = room,
                    .overlaps = overlaps};
    int64_t steps = min(a.rows, a.columns);
    int64_t k = min(gather_fixed_columns(&f), steps);
    if (k > 0) factor_fixed_columns(e, a, k, tau);
    if (k == steps) return;

    f.steps = (range){k, steps};
    find_first_norms(e, &f);
    standings now = {.awake = 0, .best = best_sleeper(&f, k)};
    for (int64_t end = k + grouped_steps(a.rows - k, a.columns - k); k < end;) {
        f.block = piece_at(k, choose_block_length(&f, k), end);
        for (; k < f.block.end; k++) {
            if (k > f.block.begin) prepare_step(e, &f, k, &now);
            take_step(e, &f, k, &now);
        }
        finish_block(e, &f, &now);
    }
    if (k < steps) factor_short_columns(e, &f, k, now.best.column);
}
