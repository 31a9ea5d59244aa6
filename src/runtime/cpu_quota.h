#pragma once

/* The CPU time that this process's control groups allow, in whole CPUs rounded up, or 0 if they
 * set no limit. `root` stands before /proc and /sys: "" for the real ones. */
int tsri_cpu_quota(const char *root);
