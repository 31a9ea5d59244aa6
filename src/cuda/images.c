/* The build defines IMAGE_DIRECTORY and OLDEST_DRIVER if it has compiled the kernels. */
#include "cuda/images.h"

#ifdef IMAGE_DIRECTORY
#define EMBED(type)                                                                                \
    __asm__(".pushsection .rodata\n.balign 16\nimage_" #type ":\n"                                 \
            ".incbin \"" IMAGE_DIRECTORY "/" #type ".fatbin\"\n.popsection");                      \
    extern __attribute__((visibility("hidden"))) const char image_##type[]

EMBED(s);
EMBED(d);
EMBED(c);
EMBED(z);
EMBED(tile);

const void *const tsri_cuda_images[CUDA_MODULES] = {image_s, image_d, image_c, image_z, image_tile};
const int tsri_cuda_oldest_driver = OLDEST_DRIVER;
#else
const void *const tsri_cuda_images[CUDA_MODULES] = {0};
const int tsri_cuda_oldest_driver = 0;
#endif
