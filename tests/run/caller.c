/* A program on another BLAS. Each argument is a step. With OWN_HANDLERS it hears of errors. */
#include "other_blas.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (puts("failed: " #condition), exit(1)))

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *);
void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int,
                 double, double *, int);

#ifdef OWN_HANDLERS
void xerbla_(const char *routine, const int *position, size_t length) {
    printf("the program heard %.*s %d\n", (int)length, routine, *position);
}

void cblas_xerbla(int position, const char *routine, const char *format, ...) {
    printf("the program heard %s %d%s\n", routine, position, format);
}
#endif

static void dot(int n) {
    static const double x[100] = {1, 2, 3};
    REQUIRE(ddot_(&n, x, &(int){1}, x, &(int){1}) == 14);
}

static void dot_once(void) { dot(3); }

static void dot_of_each_size(void) {
    for (int n = 3; n <= 100; n++) dot(n);
    for (int n = 1 << 8; n <= 1 << 12; n *= 2)
        REQUIRE(ddot_(&n, &(double){1}, &(int){0}, &(double){1}, &(int){0}) == n);
}

static void *dot_often(void *unused) {
    for (int i = 0; i < 10000; i++) dot(3);
    return unused;
}

static void use_threads(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) REQUIRE(pthread_create(&threads[i], NULL, dot_often, NULL) == 0);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}

/* The child takes the remaining steps, and then the parent does. */
static void split(void) {
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child > 0) waitpid(child, NULL, 0);
}

static void forget_all(void) {
    clearenv();
    for (int file = 0; file < 256; file++) close(file);
}

static void exit_at_once(void) { _exit(0); }
static void be_killed(void) { raise(SIGKILL); }

static void make_errors(void) {
    double x = 0;
    int one = 1;
    dgemm_("N", "N", &(int){-1}, &one, &one, &x, &x, &one, &x, &one, &x, &x, &one);
    cblas_dgemm(101, 111, 111, -1, 1, 1, 0, &x, 1, &x, 1, 0, &x, 1);
    dpptrf_();
}

static void *find(void *library, const char *name) {
    void *symbol = dlsym(library, name);
    REQUIRE(symbol);
    return symbol;
}

/* Whether a ddot has 64-bit integers. n is 1 in 32 bits, and negative in 64. */
static void show_width(const char *name) {
    int64_t n = 1 - (INT64_C(1) << 32);
    int64_t one = 1;
    double x = 3;
    double (*by_value)(int64_t, double *, int64_t, double *, int64_t) = find(RTLD_DEFAULT, name);
    double (*fortran)(int64_t *, double *, int64_t *, double *, int64_t *) = (void *)by_value;
    double sum =
        strstr(name, "cblas") ? by_value(n, &x, 1, &x, 1) : fortran(&n, &x, &one, &x, &one);
    REQUIRE(sum == 0 || sum == 9);
    printf("%s %d\n", name, sum == 0 ? 64 : 32);
}

/* The same for a dgetrf, by how much of its pivot and its info it stores. */
static void show_pivot_width(const char *name) {
    void (*getrf)(int64_t *, int64_t *, double *, int64_t *, int64_t *, int64_t *) =
        find(RTLD_DEFAULT, name);
    int64_t pivot = -1;
    int64_t info = -1;
    getrf(&(int64_t){2}, &(int64_t){1}, (double[]){1, 2}, &(int64_t){2}, &pivot, &info);
    REQUIRE((int32_t)info == 0 && pivot == info + 2);
    printf("%s %d\n", name, info == 0 ? 64 : 32);
}

/* The routine with the most arguments, and Fortran's four lengths after them. H is I - 2 v v^T. */
static void reflect(void) {
    void (*larfb)(const char *, const char *, const char *, const char *, int *, int *, int *,
                  double *, int *, double *, int *, double *, int *, double *, int *, size_t,
                  size_t, size_t, size_t) = find(RTLD_DEFAULT, "dlarfb_");
    double c[] = {1, 2, 3, 4, 5, 6};
    int m = 2;
    int n = 3;
    int k = 1;
    larfb("Left", "No transpose", "Forward", "Columnwise", &m, &n, &k, (double[]){1, 0}, &m,
          &(double){2}, &k, c, &m, (double[3]){0}, &n, 4, 12, 7, 10);
    REQUIRE(c[0] == -1 && c[1] == 2 && c[4] == -5 && c[5] == 6);
}

static const struct {
    const char *name;
    void (*take)(void);
} steps[] = {
    {"dot", dot_once},   {"sizes", dot_of_each_size}, {"threads", use_threads},
    {"fork", split},     {"forget", forget_all},      {"_exit", exit_at_once},
    {"kill", be_killed}, {"errors", make_errors},     {"reflect", reflect},
};

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        size_t s = 0;
        while (s < sizeof steps / sizeof *steps && strcmp(argv[i], steps[s].name) != 0) s++;
        if (s < sizeof steps / sizeof *steps)
            steps[s].take();
        else if (strstr(argv[i], "getrf"))
            show_pivot_width(argv[i]);
        else
            show_width(argv[i]);
    }
}
