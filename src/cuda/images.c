/* Embeds each module's fatbin in the library. The build defines IMAGE_DIRECTORY and OLDEST_DRIVER
 * if it has compiled the kernels. */
#include "cuda/images.h"

#ifdef IMAGE_DIRECTORY
/* Declares image_TYPE, which the assembler fills from TYPE.fatbin. */
#define EMBED(type)                                                                                \
    __asm__(".pushsection .rodata\n.balign 16\nimage_" #type ":\n"                                 \
            ".incbin \"" IMAGE_DIRECTORY "/" #type ".fatbin\"\n.popsection");                      \
    extern __attribute__((visibility("hidden"))) const char image_##type[]

EMBED(s);
EMBED(d);
EMBED(c);
EMBED(z);
EMBED(tile);

const void *const tsri_cuda_images[CUDA_MODULES] = {
    [S_MODULE] = image_s, [D_MODULE] = image_d,       [C_MODULE] = image_c,
    [Z_MODULE] = image_z, [TILE_MODULE] = image_tile,
};
const int tsri_cuda_oldest_driver = OLDEST_DRIVER;
#else
const void *const tsri_cuda_images[CUDA_MODULES] = {0};
const int tsri_cuda_oldest_driver = 0;
#endif
