/* A program without a BLAS, which opens the plugins that its arguments name. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        void *plugin = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        if (!plugin) return puts(dlerror()), 1;
        void (*work)(void) = dlsym(plugin, "work");
        double (*tail_call)(void) = dlsym(plugin, "tail_call");
        work();
        if (i == 1) printf("tail call %g\n", tail_call());
    }
}
