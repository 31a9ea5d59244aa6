/* Reads cgroup v1 and v2 CPU quotas. It runs inside the first call, so it allocates nothing. */
#include "runtime/settings.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int open_file(const char *folder, const char *name) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) return -1;
    return open(path, O_RDONLY | O_CLOEXEC);
}

/* Reads the line at `offset`, or what fits of it. Returns the next offset, or 0 at the end. */
static off_t read_line(int file, off_t offset, char *line, size_t size) {
    ssize_t length = pread(file, line, size - 1, offset);
    line[length > 0 ? length : 0] = '\0';
    line[strcspn(line, "\n")] = '\0';
    return length > 0 ? offset + (off_t)strlen(line) + 1 : 0;
}

/* A file's first line. An unreadable file reads as empty. */
static void read_text(const char *folder, const char *name, char *text, size_t size) {
    int file = open_file(folder, name);
    read_line(file, 0, text, size);
    if (file >= 0) close(file);
}

/* v2 writes "QUOTA PERIOD" or "max PERIOD"; v1 has a file for each, and -1 for no limit. */
static int quota_of_group(const char *folder, bool unified) {
    char text[64];
    char *rest = NULL;
    read_text(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", text, sizeof text);
    long long quota = strtoll(text, &rest, 10);
    if (quota <= 0) return 0;
    if (!unified) read_text(folder, "cpu.cfs_period_us", text, sizeof text);
    long long period = strtoll(unified ? rest : text, NULL, 10);
    if (period <= 0) return 0;
    long long cpus = (quota - 1) / period + 1;
    return cpus < INT_MAX ? (int)cpus : INT_MAX;
}

/* A quota of 0 is no limit. */
static int tighter(int a, int b) {
    if (a == 0) return b;
    return b != 0 && b < a ? b : a;
}

/* Every ancestor's limit applies. Climbing also finds a container's own group, which is mounted
 * at the top while /proc still gives the host's path. */
static int quota_of_lineage(const char *root, const char *mount, const char *group, bool unified) {
    char folder[PATH_MAX];
    int length = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, mount, group);
    if (length < 0 || length >= (int)sizeof folder) return 0;
    char *below_mount = folder + length - strlen(group);
    int cpus = 0;
    for (char *end = folder + length; end; end = strrchr(below_mount, '/')) {
        *end = '\0';
        cpus = tighter(cpus, quota_of_group(folder, unified));
    }
    return cpus;
}

static bool lists_cpu(char *controllers) {
    while (controllers)
        if (strcmp(strsep(&controllers, ","), "cpu") == 0) return true;
    return false;
}

/* The line is ID:CONTROLLERS:GROUP. A group above the top of the process's namespace has a path
 * with "..", and neither it nor its ancestors can be seen. */
static int quota_of_line(const char *root, char *group) {
    strsep(&group, ":");
    char *controllers = strsep(&group, ":");
    if (!group || strncmp(group, "/../", 4) == 0 || strcmp(group, "/..") == 0) return 0;
    bool unified = controllers[0] == '\0';
    if (!unified && !lists_cpu(controllers)) return 0;
    return tighter(quota_of_lineage(root, unified ? "" : "/cpu", group, unified),
                   quota_of_lineage(root, unified ? "/unified" : "/cpu,cpuacct", group, unified));
}

int tsri_cpu_quota(const char *root) {
    char line[PATH_MAX];
    int file = open_file(root, "proc/self/cgroup");
    int cpus = 0;
    off_t next = read_line(file, 0, line, sizeof line);
    while (next != 0) {
        cpus = tighter(cpus, quota_of_line(root, line));
        next = read_line(file, next, line, sizeof line);
    }
    if (file >= 0) close(file);
    return cpus;
}
