/* Succeeds if NVIDIA's driver starts, which it does only with a GPU; otherwise prints why not. */
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    int (*start)(unsigned flags) = driver ? (int (*)(unsigned))dlsym(driver, "cuInit") : NULL;
    if (!start) {
        printf("cannot load NVIDIA's driver: %s\n", dlerror());
        return 1;
    }
    int error = start(0);
    if (error) printf("NVIDIA's driver finds none that it can use (CUDA error %d)\n", error);
    return error != 0;
}
