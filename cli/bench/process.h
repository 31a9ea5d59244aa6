/* Worker processes. Each is stopped except while it answers a request, since the idle threads of
 * many libraries spin. None outlives the command, however that ends. */
#pragma once

#include "worker/worker.h"

/* Each slot holds one process at a time. */
enum {
    SLOT_TESSERA,
    SLOT_YARDSTICK,
    SLOT_GPU,
    SLOT_PYTHON,
    SLOT_FIRST_PEER,
    SLOT_FIRST_LOOP = SLOT_FIRST_PEER + MAX_PEERS, /* the peers again, for loops over a batch */
    SLOT_COUNT = SLOT_FIRST_LOOP + MAX_PEERS
};

void start_process(int slot);
bool process_exists(int slot);
void end_process(int slot);

/* If the process dies, the reply says how, and the slot is empty afterwards. */
void ask_process(int slot, const struct request *request, struct reply *reply);
