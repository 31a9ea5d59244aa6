#include "two_streams.h"

#include "gate.h"
#include "open_gpu.h"
#include "verdicts.h"

#include <string.h>

cudaStream_t stream, other_stream;

int run_on_two_streams(work_judge *judge, pair_checks *check_pair, int argc, char **argv) {
    tsr_handle handle = open_gpu(0);
    stream = new_stream();
    other_stream = new_stream();
    judge_each_work(handle, argc > 1 ? argv[1] : "", judge);

    if (argc == 1 || strcmp(argv[1], "large") == 0) {
        const struct work pair[] = {new_workspace_work(handle), new_workspace_work(handle)};
        check_pair(pair);
        free_work(&pair[0]);
        free_work(&pair[1]);
    }

    MUST_CUDA(cudaStreamDestroy(stream));
    MUST_CUDA(cudaStreamDestroy(other_stream));
    MUST_TESSERA(tsr_destroy(handle));
    return conclude();
}
