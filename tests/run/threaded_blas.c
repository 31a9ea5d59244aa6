/* A BLAS with the thread calls of OPENBLAS, MKL or BLIS, and the count that it would start with. */
#include "threaded_blas.h"

#include <stdlib.h>
#include <unistd.h>

static int count;

void dscal_(void) { abort(); }
void set_count(int threads) { count = threads; }

__attribute__((constructor)) static void start(void) {
#ifdef BLIS
    const char *variable = getenv("BLIS_NUM_THREADS");
    count = variable ? (int)strtol(variable, NULL, 10) : 1;
#else
    count = (int)sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

#if defined OPENBLAS
int openblas_get_num_threads(void) { return count; }
int openblas_get_num_procs(void) { return (int)sysconf(_SC_NPROCESSORS_ONLN); }
const char *openblas_get_config(void) { return "OpenBLAS 0.3.21 MAX_THREADS=4096"; }
#elif defined MKL
static _Thread_local int local_count;

int MKL_Domain_Get_Max_Threads(__attribute__((unused)) int domain) {
    return local_count ? local_count : count;
}

int MKL_Set_Num_Threads_Local(int threads) {
    const int before = local_count;
    local_count = threads;
    return before;
}
#else
int bli_thread_get_num_threads(void) { return count; }
int bli_info_get_enable_threading(void) { return 1; }
#endif
