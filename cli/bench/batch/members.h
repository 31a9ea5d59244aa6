/* The operands of a batch of gemms. Every worker fills them with the same numbers. */
#ifndef CLI_BATCH_MEMBERS_H
#define CLI_BATCH_MEMBERS_H

#include "../operands.h"

/* The members repeat after so many, which are then equally aligned. A grouped call has groups of
 * GROUP_SIZE, but for the last. */
enum { DISTINCT_MEMBERS = 48, GROUP_SIZE = 100 };

/* One operand of every member, end to end, and the list of where they start. */
struct stack {
    char *first;
    void **list;
    int64_t stride; /* in elements */
};

struct members {
    struct problem problem;
    struct operands distinct; /* side by side */
    struct stack a, b, c;
};

/* Returns false when there is no memory. They must be destroyed either way. */
bool create_members(struct members *members, const struct problem *problem);
void destroy_members(struct members *members);

/* Returns false if any output is wrong, and then describes one wrong element. */
bool check_members(const struct members *members, char *description, size_t description_bytes);

#endif
