#include "rotation.h"

#include "device.h"

#include <math.h>

/* The host makes this many elements and the device repeats them, which spares seconds on a large
 * matrix. It is a prime, so that no slip by a tile, a column or 2^32 meets the same numbers. */
enum { PERIOD = 1048573 };
/* L2 does not always evict its oldest line, so merely filling it would leave much behind. */
enum { CACHES_TO_FILL = 4, MOST_COPIES = 4096 };
/* As the driver aligns an allocation. */
enum { ALIGNMENT = 256 };

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

size_t pitch_for(size_t bytes) { return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

size_t count_copies(const struct problem *problem) {
    double wanted = ceil(CACHES_TO_FILL * (double)device.l2_bytes / bytes_read(problem));
    double affordable = (double)device.memory_bytes / 2 / bytes_allocated(problem);
    return (size_t)fmax(1, fmin(wanted, fmin(affordable, MOST_COPIES)));
}

static void repeat_start(char *array, size_t start_bytes, size_t bytes) {
    for (size_t done = start_bytes; done < bytes; done *= 2)
        copy_on_device(array + done, array, smaller(done, bytes - done));
}

void *create_copies(size_t copies, size_t bytes, const void *pattern, size_t pattern_bytes) {
    size_t pitch = pitch_for(bytes);
    void *array = NULL;
    require_success(tsr_malloc(device.handle, &array, copies * pitch));
    if (!pattern) return array;
    pattern_bytes = smaller(bytes, pattern_bytes);
    require_success(tsr_upload(device.handle, array, pattern, pattern_bytes));
    repeat_start(array, pattern_bytes, pitch);
    repeat_start(array, pitch, copies * pitch);
    return array;
}

/* The triangle of a solve needs a dominant diagonal, which no repeated pattern has. */
static size_t period_of(const struct problem *problem) {
    bool solves = problem->routine->operation->formula == SOLVE;
    return solves ? (size_t)fmax(elements_allocated(&problem->a), PERIOD) : PERIOD;
}

void create_rotation(struct rotation *rotation, const struct problem *problem) {
    struct operands *host = &rotation->host, *first = &rotation->first;
    if (!create_periodic_operands(host, problem, period_of(problem)))
        abandon_device("no memory on the host");
    size_t element = element_bytes(problem);
    size_t a_bytes = (size_t)elements_allocated(&problem->a) * element;
    size_t input_bytes = (size_t)elements_allocated(&problem->input) * element;
    rotation->a_pitch = pitch_for(a_bytes);
    rotation->input_pitch = pitch_for(input_bytes);
    rotation->pitch = pitch_for(host->output_bytes);
    rotation->copies = count_copies(problem);
    rotation->next = 0;

    size_t copies = rotation->copies, bytes = host->output_bytes, period = host->period * element;
    *first = *host;
    first->a = create_copies(copies, a_bytes, host->a, period);
    if (host->input) first->input = create_copies(copies, input_bytes, host->input, period);
    if (host->addend) first->addend = create_copies(copies, bytes, host->addend, period);
    first->output = create_copies(copies, bytes, NULL, 0);
}

void destroy_rotation(struct rotation *rotation) {
    const struct operands *first = &rotation->first;
    void *const arrays[] = {first->a, first->input, first->addend, first->output};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        require_success(tsr_free(device.handle, arrays[i]));
    destroy_operands(&rotation->host);
    *rotation = (struct rotation){0};
}

struct operands next_copy(struct rotation *rotation) {
    struct operands copy = rotation->first;
    size_t offset = rotation->next * rotation->pitch;
    if (copy.a) copy.a = (char *)copy.a + rotation->next * rotation->a_pitch;
    if (copy.input) copy.input = (char *)copy.input + rotation->next * rotation->input_pitch;
    if (copy.addend) copy.addend = (char *)copy.addend + offset;
    copy.output = (char *)copy.output + offset;
    rotation->next = (rotation->next + 1) % rotation->copies;
    return copy;
}

void load_outputs(const struct rotation *rotation) {
    copy_on_device(rotation->first.output, overwritten_operand(&rotation->first),
                   rotation->copies * rotation->pitch);
}
