/* Reads cgroup v1 and v2 CPU quotas. It runs inside the first call, so it allocates nothing. */
#include "runtime/settings.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Fills `text` with the start of a file; an unreadable file reads as empty. */
static void read_text(const char *folder, const char *name, char *text, size_t size) {
    char path[PATH_MAX];
    text[0] = '\0';
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) return;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    ssize_t length = read(file, text, size - 1);
    if (length > 0) text[length] = '\0';
    close(file);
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

static int tighter(int a, int b) { return a == 0 || (b != 0 && b < a) ? b : a; }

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

int tsri_cpu_quota(const char *root) {
    char text[4096];
    read_text(root, "proc/self/cgroup", text, sizeof text);
    int cpus = 0;
    for (char *lines = text; lines;) { /* each is ID:CONTROLLERS:GROUP */
        char *group = strsep(&lines, "\n");
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group) continue;
        if (controllers[0] == '\0') {
            cpus = tighter(cpus, quota_of_lineage(root, "", group, true));
        } else if (lists_cpu(controllers)) {
            cpus = tighter(cpus, quota_of_lineage(root, "/cpu", group, false));
            cpus = tighter(cpus, quota_of_lineage(root, "/cpu,cpuacct", group, false));
        }
    }
    return cpus;
}
