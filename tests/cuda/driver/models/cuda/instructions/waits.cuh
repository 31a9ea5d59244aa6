/* The model of src/cuda/instructions/waits.cuh. Blocks run one at a time, so a wait for one that
 * has not started never ends, and is reported. */
#pragma once

#include "launches.cuh"

#define sync_crew(number, threads) crew_barrier(number, threads, HERE)

DEVICE unsigned draw_ticket(unsigned *counter) { return (*counter)++; }
DEVICE void raise_flag(unsigned *flag, unsigned value) { *flag = value; }

struct awaited_flag {
    const unsigned *flag;
    unsigned value;
};

DEVICE bool is_raised(const void *data) {
    const struct awaited_flag *awaited = data;
    return *awaited->flag >= awaited->value;
}

DEVICE unsigned await_flag_at(const unsigned *flag, unsigned value, const char *place) {
    wait_until(is_raised, &(struct awaited_flag){flag, value}, place);
    return *flag;
}
#define await_flag(flag, value) await_flag_at(flag, value, HERE)
