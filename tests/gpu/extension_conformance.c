/* The tests of geam, dgmm, tpttr and trttp, on a GPU. */
#include "extensions/family.h"
#include "real_gpu.h"

int main(int argc, char **argv) {
    const struct family family = extension_family();
    return run_on_gpu(&family, argc, argv);
}
