#include "info.h"

#include "bench/race.h"
#include "machine.h"

#include <stdio.h>
#include <tessera.h>

void print_info(void) {
    printf("version:          %s\n", tsr_version());
    printf("instruction set:  %s (%s)\n", tsr_isa(), tsr_isa_reason());
    printf("threads:          %d (%s)\n", tsr_get_num_threads(NULL), tsr_num_threads_reason(NULL));
    printf("batch-invariant:  %s\n", tsr_get_batch_invariant(NULL) ? "on" : "off");
    printf("CPU:              %s\n", cpu_model());
    struct reply gpu;
    start_gpu_worker(0, &gpu);
    printf(gpu.outcome == OUTCOME_OK ? "CUDA:             %s\n" : "CUDA:             none (%s)\n",
           gpu.text);
}
