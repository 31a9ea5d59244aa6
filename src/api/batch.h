/* A batch takes the single call's checks and view, as if it were its first member. What follows
 * those is here: the checks of the other members, and the spreads that say where they lie. */
#pragma once

#include "api/check.h"

/* A trait of the families that have batches. In a listed one, the operands are lists of pointers.
 */
typedef enum { NO_BATCH, STRIDED_BATCH, LISTED_BATCH } batch_form;

INLINE bool is_empty_batch(batch_form batch, int64_t count) {
    return batch != NO_BATCH && count == 0;
}

typedef enum { NOT_READ, INPUT, OUTPUT } operand_use;

/* One operand of a batch. Each has its own type of element, and its own list or stride. */
typedef struct {
    footprint first; /* member 0's. It starts at the list, if there is one. */
    int64_t element_bytes;
    operand_use use;
    bool listed;
    int64_t stride; /* in elements */
    int position, stride_position;
} batch_operand;

/* The operand that a family's arguments call `name`, if its elements are scalars. */
#define BATCH_OPERAND(p, name, its_footprint, its_use)                                             \
    ((batch_operand){.first = (its_footprint),                                                     \
                     .element_bytes = SCALAR_BYTES,                                                \
                     .use = (its_use),                                                             \
                     .listed = (p)->batch == LISTED_BATCH,                                         \
                     .stride = (p)->stride_##name,                                                 \
                     .position = (p)->at.name,                                                     \
                     .stride_position = (p)->at.stride_##name})

INLINE operand_use input_if(bool is_read) { return is_read ? INPUT : NOT_READ; }

/* OPERANDS(&a, &x, &y) is a list of any number of them, in the call's order. A null ends it. */
typedef const batch_operand *const *operand_list;
#define OPERANDS(...) ((const batch_operand *const[]){__VA_ARGS__, NULL})

/* No pointer in a list may be null, no extent may overflow, and within each output, no two members
 * may overlap. Lists that the host cannot read are taken on trust. */
bool check_members(call c, int64_t count, operand_list operands) PER_TYPE(check_members);

/* The same for one group, which has `before` members in the groups before it. The call must have a
 * `part`. This leaves listed outputs to check_outputs, which can take all the groups together. */
bool check_group_members(call c, int64_t count, int64_t before, operand_list operands)
    PER_TYPE(check_group_members);

/* That no two of these overlap. The call must have a `part`, which gets the member at fault. */
bool check_outputs(call c, int position, const char *name, const output_list *outputs)
    PER_TYPE(check_outputs);

/* `viewed` is the view's pointer, which may lie some way into the operand. If the operand is
 * listed, the caller must then set that pointer to null. A lone member's stride means nothing. */
INLINE spread spread_of(const batch_operand *o, int64_t count, const void *viewed) {
    if (o->use == NOT_READ) return (spread){0};
    if (!o->listed) return (spread){.stride = count > 1 ? o->stride * o->element_bytes : 0};
    return (spread){.offset = (const char *)viewed - (const char *)o->first.start,
                    .list = o->first.start};
}
