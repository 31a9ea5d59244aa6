/* Preloaded, it shows a program 64 processors, the cgroup files under FAKE_ROOT and an L2 cache of
 * FAKE_L2_BYTES. It says when the cache is asked for, so that a test can tell that it worked. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

long sysconf(int name) {
    const char *bytes = getenv("FAKE_L2_BYTES");
    if (name != _SC_LEVEL2_CACHE_SIZE || !bytes)
        return ((__typeof__(sysconf) *)dlsym(RTLD_NEXT, "sysconf"))(name);
    fprintf(stderr, "the L2 cache has %s bytes\n", bytes);
    return strtol(bytes, NULL, 10);
}

int sched_getaffinity(__attribute__((unused)) pid_t pid, size_t size, cpu_set_t *set) {
    CPU_ZERO_S(size, set);
    for (int cpu = 0; cpu < 64; cpu++) CPU_SET_S(cpu, size, set);
    return 0;
}

int open(const char *file, int oflag, ...) {
    va_list rest;
    va_start(rest, oflag);
    const mode_t mode = oflag & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    const char *root = getenv("FAKE_ROOT");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", root && strstr(file, "/cgroup") ? root : "", file);
    return openat(AT_FDCWD, path, oflag, mode);
}
