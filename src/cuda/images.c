/* Embeds each module's fatbin in the library. The build defines IMAGE_DIRECTORY and OLDEST_DRIVER
 * if it has compiled the kernels. */
#include "cuda/images.h"

#ifdef IMAGE_DIRECTORY
/* Declares image_NAME, which the assembler fills from NAME.fatbin. */
#define EMBED(name, set)                                                                           \
    __asm__(".pushsection .rodata\n.balign 16\nimage_" #name ":\n"                                 \
            ".incbin \"" IMAGE_DIRECTORY "/" #name ".fatbin\"\n.popsection");                      \
    extern __attribute__((visibility("hidden"))) const char image_##name[];
EACH_MODULE(EMBED)

#define IMAGE(name, set) image_##name,
const void *const tsri_cuda_images[CUDA_MODULES] = {EACH_MODULE(IMAGE)};
const int tsri_cuda_oldest_driver = OLDEST_DRIVER;
#else
const void *const tsri_cuda_images[CUDA_MODULES] = {0};
const int tsri_cuda_oldest_driver = 0;
#endif
