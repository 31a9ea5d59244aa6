/* Each thread has a seat that holds a run of consecutive tasks. It does its own first, so that
 * repeated calls find their data in the same core's cache, then takes what the others have left.
 * The caller never waits for a worker that has not started: it withdraws the offer instead. */
#include "runtime/pool.h"

#include "runtime/processors.h"
#include "runtime/thread_state.h"

#include <fenv.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <time.h>

enum {
    WORK_PER_THREAD_NS = 1500, /* about three times the cost of handing a job over and back */
    WORTH_WAKING_NS = 50000,   /* a sleeping worker takes tens of microseconds to arrive */
    SPIN_NS = 300000,          /* how long an idle worker waits for another job before it sleeps */
    SPIN_ALONE_NS = 20000,     /* after this, a waiting thread lets others have its core */
};

enum { IDLE, ASLEEP, OFFERED, WORKING };

/* One cache line carries all that a worker needs in order to start. */
typedef struct {
    _Alignas(128) atomic_int state;
    atomic_int taken;
    int first, count, seated;
    bool backwards;
    int raised; /* the floating-point flags that the worker's tasks set */
    task_function *run;
    const void *context;
    femode_t mode;
    sem_t alarm;
    pthread_t thread;
} seat;

static seat seats[MAX_THREADS]; /* the first is the caller's */
static atomic_bool busy;        /* only its holder changes the four below */
static atomic_int workers;
static int64_t last_short_job_at;
static processor_set workers_mask;
static int64_t last_look;                    /* at the processors */
static atomic_size_t worker_stack = 1 << 20; /* ThreadSanitizer cannot see the loader's lock */

static int64_t now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1000000000LL + t.tv_nsec;
}

/* Spins while the seat is in `state`. Returns false if it still is after `patience`. */
static bool spin_while(seat *s, int state, int64_t patience) {
    for (int64_t start = 0;;) {
        for (int i = 0; i < 64; i++) {
            if (atomic_load_explicit(&s->state, memory_order_acquire) != state) return true;
#if defined __x86_64__
            __asm__ volatile("pause");
#elif defined __aarch64__
            __asm__ volatile("yield");
#endif
        }
        int64_t time = now();
        if (start == 0) start = time;
        if (time - start > patience) return false;
        if (time - start > SPIN_ALONE_NS) sched_yield();
    }
}

static bool change_state(seat *s, int from, int to) {
    return atomic_compare_exchange_strong(&s->state, &from, to);
}

static void take_tasks(const seat *own) {
    for (int i = 0; i < own->seated; i++) {
        seat *s = &seats[(own - seats + i) % own->seated];
        while (atomic_load_explicit(&s->taken, memory_order_relaxed) < s->count) {
            int turn = atomic_fetch_add_explicit(&s->taken, 1, memory_order_relaxed);
            if (turn >= s->count) break;
            own->run(own->context, s->first + (own->backwards ? s->count - 1 - turn : turn));
        }
    }
}

static void *serve(void *own_seat) {
    seat *own = own_seat;
    pthread_setname_np(pthread_self(), "tessera");
    for (;;) {
        feclearexcept(FE_ALL_EXCEPT);
        if (!spin_while(own, IDLE, SPIN_NS) && change_state(own, IDLE, ASLEEP))
            while (sem_wait(&own->alarm) != 0) {
            }
        if (!change_state(own, OFFERED, WORKING)) continue;
        fesetmode(&own->mode);
        fedisableexcept(FE_ALL_EXCEPT); /* a trap is the caller's to take */
        take_tasks(own);
        own->raised = fetestexcept(FE_ALL_EXCEPT);
        atomic_store_explicit(&own->state, IDLE, memory_order_release);
    }
    return NULL;
}

static bool start_worker(seat *s) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, worker_stack);
    s->state = IDLE;
    sem_init(&s->alarm, 0, 0);
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    bool started = pthread_create(&s->thread, &attributes, serve, s) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static void give_mask(int first_worker) {
    for (int worker = first_worker; worker <= workers; worker++)
        pthread_setaffinity_np(seats[worker].thread, sizeof workers_mask, workers_mask.sets);
}

/* Starts the workers that are lacking, and keeps them all on the processors that the process may
 * use. A mask is set only where it must change: a sandbox may forbid the call, and a tool that pins
 * each new thread should have its way. */
static __attribute__((noinline)) void prepare_workers(int wanted) {
    processor_set callers, usable;
    bool known = tsri_find_processors(&callers, &usable);
    if (known && !are_same_processors(&usable, &workers_mask)) {
        workers_mask = usable;
        give_mask(1);
    }
    int first_new = workers + 1;
    while (workers < wanted && start_worker(&seats[workers + 1])) workers++;
    if (known && !are_same_processors(&usable, &callers)) give_mask(first_new);
}

int tsri_count_workers(void) { return workers; }

static void forget_workers(void) {
    workers = 0;
    busy = false;
}

/* glibc takes the room for a program's thread-local variables out of each thread's stack. */
static int add_thread_locals(struct dl_phdr_info *object, __attribute__((unused)) size_t size,
                             __attribute__((unused)) void *context) {
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_TLS) worker_stack += object->dlpi_phdr[i].p_memsz;
    return 0;
}

__attribute__((constructor)) static void prepare_pool(void) {
    dl_iterate_phdr(add_thread_locals, NULL);
    pthread_atfork(NULL, NULL, forget_workers);
}

/* A short job is over before a sleeper arrives, so only a run of them is worth the waking. */
static bool worth_workers(const job *work) {
    if (work->nanoseconds >= WORTH_WAKING_NS || (workers > 0 && seats[1].state == IDLE))
        return true;
    int64_t previous = last_short_job_at;
    last_short_job_at = now();
    return last_short_job_at - previous < SPIN_NS;
}

static void run_on_seats(const job *work, int seated, bool backwards) {
    femode_t mode;
    fegetmode(&mode);
    for (int i = 0; i < seated; i++) {
        seat *s = &seats[i];
        s->first = (int)((int64_t)work->tasks * i / seated);
        s->count = (int)((int64_t)work->tasks * (i + 1) / seated) - s->first;
        atomic_store_explicit(&s->taken, 0, memory_order_relaxed);
        s->seated = seated;
        s->backwards = backwards;
        s->raised = 0;
        s->run = work->run;
        s->context = work->context;
        s->mode = mode;
    }
    for (seat *s = seats + 1; s < seats + seated; s++)
        if (atomic_exchange(&s->state, OFFERED) == ASLEEP) sem_post(&s->alarm);
    take_tasks(seats);
    int raised = 0;
    for (seat *s = seats + 1; s < seats + seated; s++) {
        if (s->state != OFFERED || !change_state(s, OFFERED, IDLE))
            spin_while(s, WORKING, INT64_MAX);
        raised |= s->raised;
    }
    raised &= ~fetestexcept(FE_ALL_EXCEPT);
    if (raised) feraiseexcept(raised);
}

static bool run_on_pool(const job *work, int threads, bool backwards) {
    if (atomic_exchange_explicit(&busy, true, memory_order_acquire)) return false;
    int seated = 1;
    if (worth_workers(work)) {
        if (tsri_is_time_to_look(&last_look, work->nanoseconds) || workers + 1 < threads)
            prepare_workers(threads - 1);
        seated = workers + 1 < threads ? workers + 1 : threads;
    }
    if (seated > 1) run_on_seats(work, seated, backwards);
    atomic_store_explicit(&busy, false, memory_order_release);
    return seated > 1;
}

int tsri_threads_worth(tsr_handle h, int64_t nanoseconds) {
    int64_t worth = nanoseconds / WORK_PER_THREAD_NS;
    /* A busy pool gives no help. So a worker never asks the host's libraries for their counts. */
    if (worth < 2 || atomic_load_explicit(&busy, memory_order_relaxed)) return 1;
    int limit = tsri_thread_limit(h, nanoseconds);
    return worth < limit ? (int)worth : limit;
}

static bool turn_around(void) {
    thread_state *state = tsri_thread_state();
    if (!state) return false;
    state->swept_backwards = !state->swept_backwards;
    return state->swept_backwards;
}

void tsri_run(tsr_handle h, const job *work) {
    bool backwards = work->sweep && work->tasks > 1 && turn_around();
    int threads = tsri_threads_worth(h, work->nanoseconds);
    if (threads > work->tasks) threads = work->tasks;
    if (threads > 1 && run_on_pool(work, threads, backwards)) return;
    for (int turn = 0; turn < work->tasks; turn++)
        work->run(work->context, backwards ? work->tasks - 1 - turn : turn);
}
