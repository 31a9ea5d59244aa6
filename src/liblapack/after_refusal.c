/* netlib's geev and geevx count on xerbla to stop the program. If an Inf or NaN makes gebal refuse
 * their matrix, they go on with an ilo and ihi that were never set. hseqr refuses those in turn,
 * and they take its negative info for an index, and store outside the eigenvalues.
 *
 * The linker's --wrap sends netlib's own calls of the two routines here. A program's go straight to
 * them. The driver then ends with an info of n, which says that no eigenvalue has converged. */
#include <stddef.h>

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names

#define HIDDEN __attribute__((visibility("hidden")))

typedef void gebal(const char *job, const int *n, void *a, const int *lda, int *ilo, int *ihi,
                   void *scale, int *info, size_t job_length);

/* Every later step refuses a range that starts at 0. */
#define WRAP_GEBAL(name)                                                                           \
    gebal __real_##name;                                                                           \
    HIDDEN void __wrap_##name(const char *job, const int *n, void *a, const int *lda, int *ilo,    \
                              int *ihi, void *scale, int *info, size_t job_length) {               \
        __real_##name(job, n, a, lda, ilo, ihi, scale, info, job_length);                          \
        if (*info < 0) *ilo = *ihi = 0;                                                            \
    }

/* Only the real types have two arrays for the eigenvalues. */
#define REAL_W(type) type wr, type wi
#define COMPLEX_W(type) type w
#define HSEQR_PARAMETERS(W)                                                                        \
    const char *job, const char *compz, const int *n, const int *ilo, const int *ihi, void *h,     \
        const int *ldh, W(void *), void *z, const int *ldz, void *work, const int *lwork,          \
        int *info, size_t job_length, size_t compz_length

#define WRAP_HSEQR(name, W)                                                                        \
    void __real_##name(HSEQR_PARAMETERS(W));                                                       \
    HIDDEN void __wrap_##name(HSEQR_PARAMETERS(W)) {                                               \
        __real_##name(job, compz, n, ilo, ihi, h, ldh, W(), z, ldz, work, lwork, info, job_length, \
                      compz_length);                                                               \
        if (*info < 0) *info = *n;                                                                 \
    }

WRAP_GEBAL(sgebal_)
WRAP_GEBAL(dgebal_)
WRAP_GEBAL(cgebal_)
WRAP_GEBAL(zgebal_)
WRAP_HSEQR(shseqr_, REAL_W)
WRAP_HSEQR(dhseqr_, REAL_W)
WRAP_HSEQR(chseqr_, COMPLEX_W)
WRAP_HSEQR(zhseqr_, COMPLEX_W)

// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
