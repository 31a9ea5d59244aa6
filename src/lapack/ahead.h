/* The steps of a large factorisation, which look ahead on a team.
 *
 * The columns are cut into panels. Each is factored, and then updates all the columns after it. A
 * panel has little work that threads can share, so the next one is brought up to date first, and is
 * factored while the others update the rest:
 *
 *        done  panel  next         rest
 *      +------+-----+-----+---------------------+     A few members:   update(panel, next)
 *      |      |     |     |                     |                      factor(next)
 *      |      |     |     |                     |
 *      |      |     |     |                     |     All the others:  update(panel, rest)
 *      +------+-----+-----+---------------------+
 *
 * Both functions get a context in which they may run jobs, or call operations that do. Whoever is
 * done first helps with the other's jobs, so their tasks should be small. On one thread, `next` and
 * `rest` are updated by one call. */
#pragma once

#include "cpu/cpu.h"

typedef struct {
    range columns;
    /* It counts from 0. Two panels are in use at a time, so what one leaves for its updates can be
     * kept in buffer number % 2. */
    int64_t number;
} panel;

/* A "column" is whatever the family cuts: for an upper Cholesky factor it may be a row. */
typedef struct {
    void *shared;     /* for the functions below */
    int64_t factored; /* The panels cover the columns up to here, */
    int64_t columns;  /* and their updates those up to here. */

    /* The width of the panel that starts at this column. It may reach past `factored`. */
    int64_t (*width_at)(const void *shared, int64_t column);
    /* Returns false to stop the factorisation. The update beside it is still completed. */
    bool (*factor)(execution *e, void *shared, panel own);
    /* Applies a panel to some later columns, of which there is at least one. They begin where a
     * panel ends, and their bits must not depend on which others the call has. It must not read the
     * columns between the panel and its own, since those are being factored. */
    void (*update)(execution *e, void *shared, panel from, range columns);

    /* Rough times on one core, in nanoseconds. They only decide how the team is divided. */
    int64_t (*time_to_factor)(const void *shared, panel own);
    int64_t (*time_to_update)(const void *shared, panel from, range columns);
} panel_method;

void factor_by_panels(execution *e, const panel_method *method) PER_TYPE(factor_by_panels);
