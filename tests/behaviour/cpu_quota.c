/* The reader of cgroup CPU quotas, on made-up trees. */
#include "runtime/settings.h"

#include "process.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void write_file(const char *root, const char *name, const char *text) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int kind,
                        __attribute__((unused)) struct FTW *walk) {
    return remove(path);
}

static int quota_of_tree(const char *const *names_and_texts) {
    char root[] = "cgroup-tree-XXXXXX";
    REQUIRE(mkdtemp(root));
    for (; *names_and_texts; names_and_texts += 2)
        write_file(root, names_and_texts[0], names_and_texts[1]);
    const int cpus = tsri_cpu_quota(root);
    REQUIRE(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
    return cpus;
}

/* The text of /proc/self/cgroup, then the name and text of each other file. */
#define QUOTA(...) quota_of_tree((const char *const[]){"proc/self/cgroup", __VA_ARGS__, NULL})
#define V2(group, text) ("sys/fs/cgroup" group "/cpu.max"), text
#define V1(group, quota, period)                                                                   \
    ("sys/fs/cgroup" group "/cpu.cfs_quota_us"), quota,                                            \
        ("sys/fs/cgroup" group "/cpu.cfs_period_us"), period

TEST(quota_is_rounded_up_to_whole_processors) {
    assert_int_equal(QUOTA("0::/\n", V2("", "200000 100000\n")), 2);
    assert_int_equal(QUOTA("0::/\n", V2("", "200001 100000\n")), 3);
    assert_int_equal(QUOTA("0::/\n", V2("", "1000 100000\n")), 1);
    assert_int_equal(QUOTA("0::/\n", V2("", "max 100000\n")), 0);
}

TEST(tightest_ancestor_decides) {
    assert_int_equal(QUOTA("0::/a/b/c\n", V2("/a/b/c", "max 100000\n"),
                           V2("/a/b", "300000 100000\n"), V2("/a", "400000 50000\n"),
                           V2("/other", "100000 100000\n")),
                     3);
    assert_int_equal(QUOTA("0::/a/b\n", V2("/a/b", "200000 100000\n"), V2("/a", "500000 100000\n")),
                     2);
}

TEST(container_finds_its_group_at_the_top) {
    assert_int_equal(QUOTA("0::/host/pod:1\n", V2("", "400000 100000\n")), 4);
    assert_int_equal(QUOTA("3:cpu:/docker/1\n", V1("/cpu", "400000\n", "100000\n")), 4);
}

TEST(version_1_is_read_under_either_mount) {
    assert_int_equal(QUOTA("5:memory:/m\n4:cpu,cpuacct:/job\n0::/\n",
                           V1("/cpu,cpuacct/job", "250000\n", "100000\n")),
                     3);
    assert_int_equal(QUOTA("4:cpu:/job\n", V1("/cpu/job", "50000\n", "10000\n")), 5);
    assert_int_equal(QUOTA("4:cpu:/job\n", V1("/cpu/job", "-1\n", "100000\n")), 0);
    assert_int_equal(QUOTA("4:cpuset:/job\n", V1("/cpu/job", "100000\n", "100000\n")), 0);
}

TEST(version_2_is_read_beside_version_1) {
    assert_int_equal(QUOTA("5:memory:/m\n0::/job\n", V2("/unified/job", "200000 100000\n")), 2);
}

/* The kernel writes such a path for a process that has left its namespace's top group. */
TEST(group_outside_the_namespace_does_not_get_the_limit_of_its_top) {
    assert_int_equal(QUOTA("0::/../other\n", V2("", "100000 100000\n")), 0);
    assert_int_equal(QUOTA("4:cpu:/..\n", V1("/cpu", "100000\n", "100000\n")), 0);
    assert_int_equal(QUOTA("0::/..a\n", V2("", "100000 100000\n")), 1);
}

/* Version 1 has a line for each of a dozen hierarchies, and nested containers have long paths. */
TEST(list_of_groups_may_be_long) {
    static char groups[20000];
    for (int length = 300; length <= 9000; length += 2900) {
        char *end = groups;
        for (int id = 2; id < 2 + 15000 / length; id++)
            end += sprintf(end, "%d:name=other:/%0*d\n", id, length, 0);
        sprintf(end, "1:cpu:/job");
        assert_int_equal(QUOTA(groups, V1("/cpu/job", "200000\n", "100000\n")), 2);
    }
}

TEST(missing_or_garbled_files_mean_no_limit) {
    assert_int_equal(quota_of_tree((const char *const[]){NULL}), 0);
    assert_int_equal(QUOTA("0::/gone\n"), 0);
    assert_int_equal(QUOTA("nonsense\n\n:\n", V2("", "100000 100000\n")), 0);
    assert_int_equal(QUOTA("0::/\n", V2("", "")), 0);
    assert_int_equal(QUOTA("0::/\n", V2("", "100000\n")), 0);
    assert_int_equal(QUOTA("0::/\n", V2("", "100000 0\n")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quota_is_rounded_up_to_whole_processors),
        cmocka_unit_test(tightest_ancestor_decides),
        cmocka_unit_test(container_finds_its_group_at_the_top),
        cmocka_unit_test(version_1_is_read_under_either_mount),
        cmocka_unit_test(version_2_is_read_beside_version_1),
        cmocka_unit_test(group_outside_the_namespace_does_not_get_the_limit_of_its_top),
        cmocka_unit_test(list_of_groups_may_be_long),
        cmocka_unit_test(missing_or_garbled_files_mean_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
