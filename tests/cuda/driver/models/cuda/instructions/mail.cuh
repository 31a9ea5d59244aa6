/* The model of src/cuda/instructions/mail.cuh. A wait for a box that stays empty is reported. */
#pragma once

#include "launches.cuh"

#include <string.h>

DEVICE void send_word(int bytes, void *box, uint64_t word) { memcpy(box, &word, bytes); }

struct awaited_box {
    int bytes;
    const void *box;
};

DEVICE bool is_filled(const void *data) {
    const struct awaited_box *awaited = data;
    uint64_t word = UINT64_MAX;
    memcpy(&word, awaited->box, awaited->bytes);
    return word != UINT64_MAX;
}

DEVICE uint64_t receive_word_at(int bytes, const void *box, const char *place) {
    wait_until(is_filled, &(struct awaited_box){bytes, box}, place);
    uint64_t word = 0;
    memcpy(&word, box, bytes);
    return word;
}
#define receive_word(bytes, box, pause) ((void)(pause), receive_word_at(bytes, box, HERE))
