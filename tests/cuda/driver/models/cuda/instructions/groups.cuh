/* The model of src/cuda/instructions/groups.cuh, which is in ../../../groups.c. */
#pragma once

#include "launches.cuh"

void begin_products_at(const char *place);
#define begin_products() begin_products_at(HERE)

void commit_products_at(const char *place);
#define commit_products() commit_products_at(HERE)

void await_products(int pending, const char *place);
#define await_earlier_products() await_products(1, HERE)
#define await_all_products(columns, sums) await_products(0, HERE)

struct group_product {
    int columns;
    tsr_type type;
    bool left_transposed, right_transposed;
    uint32_t *sums;
    uint64_t left, right;
    bool adds;
    const char *place;
};
void start_group_product(struct group_product *product);
#define start_product(...) start_group_product(&(struct group_product){__VA_ARGS__, HERE})
