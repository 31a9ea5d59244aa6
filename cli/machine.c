#include "machine.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

const char *cpu_model(void) {
    static char model[128];
    bool found = false;
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (file) {
        char line[256];
        while (!found && fgets(line, sizeof line, file))
            found = sscanf(line, "model name : %127[^\n]", model) == 1;
        fclose(file);
    }
    if (found) return model;
    static struct utsname system;
    return uname(&system) == 0 ? system.machine : "unknown";
}

/* Infinite where the file is absent or says "max". */
static double allowance_in(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) return INFINITY;
    char line[32];
    double bytes = fgets(line, sizeof line, file) ? strtod(line, NULL) : 0;
    fclose(file);
    return bytes > 0 ? bytes : INFINITY;
}

double memory_bytes(void) {
    double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return fmin(physical, fmin(allowance_in("/sys/fs/cgroup/memory.max"),
                               allowance_in("/sys/fs/cgroup/memory/memory.limit_in_bytes")));
}
