/* A program that opens its libraries locally, as Python does. An argument with a slash is a library
 * to open. Any other is a step, which finds its routines through the library that was named last.
 * With OWN_HANDLER the program hears of errors. */
#include <tessera.h>

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (puts("failed: " #condition), exit(1)))

#ifdef OWN_HANDLER
void xerbla_(const char *routine, const int *position, size_t length) {
    printf("the program heard %.*s %d\n", (int)length, routine, *position);
}
#endif

static void *library;

static void *find(const char *name) {
    void *symbol = dlsym(library, name);
    REQUIRE(symbol);
    return symbol;
}

/* By columns, and with a first pivot in the second row. A (1, 2) is (7, 6). */
#define MATRIX                                                                                     \
    { 1, 2, 3, 2 }
static void require_solution(const double *x) {
    REQUIRE(fabs(x[0] - 1) < 1e-14 && fabs(x[1] - 2) < 1e-14);
}

typedef void gesv_routine(int *, int *, double *, int *, int *, double *, int *, int *);

static void solve(void) {
    gesv_routine *gesv = find("dgesv_");
    double a[] = MATRIX;
    double b[] = {7, 6};
    int pivots[2];
    int info = -1;
    gesv(&(int){2}, &(int){1}, a, &(int){2}, pivots, b, &(int){2}, &info);
    REQUIRE(info == 0 && pivots[0] == 2);
    require_solution(b);
}

/* This driver is netlib's. It factors and solves in single precision, and then refines. */
static void solve_by_netlib(void) {
    void (*gesv)(int *, int *, double *, int *, int *, double *, int *, double *, int *, double *,
                 float *, int *, int *) = find("dsgesv_");
    double a[] = MATRIX;
    double b[] = {7, 6};
    double x[2];
    int pivots[2];
    int info = -1;
    int n = 2;
    gesv(&n, &(int){1}, a, &n, pivots, b, &n, x, &n, (double[2]){0}, (float[6]){0}, &(int){0},
         &info);
    REQUIRE(info == 0);
    require_solution(x);
}

static void solve_by_lapacke(void) {
    enum { BY_ROWS = 101 };
    int (*gels)(int, char, int, int, int, double *, int, double *, int) = find("LAPACKE_dgels");
    double a[] = MATRIX;
    double b[] = {7, 6};
    REQUIRE(gels(BY_ROWS, 'T', 2, 2, 1, a, 2, b, 1) == 0);
    require_solution(b);
}

/* One error each in a routine of ours, in one of netlib's, and in CBLAS. */
static void make_errors(void) {
    gesv_routine *gesv = find("dgesv_");
    void (*pttrf)(int *, double *, double *, int *) = find("dpttrf_");
    void (*gemv)(int, int, int, int, double, double *, int, double *, int, double, double *, int) =
        find("cblas_dgemv");
    int info = 0;
    gesv(&(int){2}, &(int){1}, NULL, &(int){1}, NULL, NULL, &(int){2}, &info);
    REQUIRE(info == -4);
    pttrf(&(int){-1}, NULL, NULL, &info);
    REQUIRE(info == -1);
    gemv(102, 111, -1, 1, 1, NULL, 1, NULL, 1, 1, NULL, 1);
}

/* netlib's geev goes on after gebal has refused this matrix. The eigenvalues lie between guards. */
static void find_infinite_eigenvalues(void) {
    void (*geev)(const char *, const char *, int *, double *, int *, double *, double *, double *,
                 int *, double *, int *, double *, int *, int *, size_t, size_t) = find("dgeev_");
    enum { GUARD = 8, ROOM = 2 * GUARD + 2 };
    double a[] = {INFINITY, INFINITY, INFINITY, INFINITY};
    double parts[2][ROOM];
    for (int i = 0; i < ROOM; i++) parts[0][i] = parts[1][i] = 1;
    int n = 2;
    int info = 0;
    geev("N", "N", &n, a, &n, parts[0] + GUARD, parts[1] + GUARD, NULL, &n, NULL, &n,
         (double[100]){0}, &(int){100}, &info, 1, 1);
    REQUIRE(info == n);
    for (int i = 0; i < ROOM; i++)
        if (i < GUARD || i >= GUARD + n) REQUIRE(parts[0][i] == 1 && parts[1][i] == 1);
}

/* The switch belongs to one copy of Tessera's runtime. */
static void start_log(void) {
    __typeof__(tsr_set_log) *set_log = find("tsr_set_log");
    REQUIRE(set_log(NULL, 1) == TSR_SUCCESS);
}

static const struct {
    const char *name;
    void (*take)(void);
} steps[] = {
    {"solve", solve},        {"netlib", solve_by_netlib}, {"lapacke", solve_by_lapacke},
    {"errors", make_errors}, {"log", start_log},          {"infinite", find_infinite_eigenvalues},
};

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strchr(argv[i], '/')) {
            library = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
            if (!library) return puts(dlerror()), 1;
            continue;
        }
        size_t s = 0;
        while (s < sizeof steps / sizeof *steps && strcmp(argv[i], steps[s].name) != 0) s++;
        REQUIRE(s < sizeof steps / sizeof *steps);
        steps[s].take();
    }
}
