/* The workers: starting them, keeping them on the right processors, and lending them to callers.
 * They are pthreads, because OpenMP's runtimes hang in a forked child. */
#include "runtime/pool.h"

#include "runtime/processors.h"
#include "runtime/waiting.h"

#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

enum {
    /* A sleeping worker takes tens of microseconds to arrive. */
    WORTH_WAKING_NS = 50000,
    /* An idle worker waits this long for another job before it sleeps. */
    SPIN_NS = 300000,
    STACK_BYTES = 1 << 20,
};

/* Workers are numbered from 1. Successive calls get the lowest free numbers, so that each rank
 * finds its data in the same core's cache again. */
static seat seats[MAX_THREADS];
static atomic_bool is_lent[MAX_THREADS];
static atomic_int workers;

/* One caller at a time recruits, and only it uses what follows. Nobody waits for this lock. */
static atomic_bool is_recruiting;
static pthread_t threads[MAX_THREADS];
static team *teams[MAX_THREADS]; /* by the number of their first worker */
static processor_set workers_mask;
static int64_t last_look; /* at the processors */
static int64_t last_short_job_at;

/* It is atomic because ThreadSanitizer cannot see the loader's lock. */
static atomic_size_t thread_local_bytes;

static bool change_state(seat *s, int from, int to) {
    return atomic_compare_exchange_strong(&s->state, &from, to);
}

/* Returns whether the worker slept. The offer may already have been withdrawn. */
static bool wait_for_offer(seat *own) {
    waiting w = {0};
    while (atomic_load_explicit(&own->state, memory_order_acquire) == IDLE) {
        wait_a_moment(&w);
        if (w.nanoseconds > SPIN_NS && change_state(own, IDLE, ASLEEP)) {
            while (sem_wait(&own->alarm) != 0) continue;
            return true;
        }
    }
    return false;
}

static void *serve(void *own_seat) {
    seat *own = own_seat;
    pthread_setname_np(pthread_self(), "tessera");
    for (;;) {
        feclearexcept(FE_ALL_EXCEPT);
        bool has_slept = wait_for_offer(own);
        if (change_state(own, OFFERED, WORKING)) tsri_take_part(own, has_slept);
    }
    return NULL;
}

/* The new thread inherits a mask that blocks every signal. */
static bool start_worker(int number) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, STACK_BYTES + thread_local_bytes);
    seat *own = &seats[number];
    own->state = IDLE;
    sem_init(&own->alarm, 0, 0);

    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    bool started = pthread_create(&threads[number], &attributes, serve, own) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static void give_mask(int first_worker) {
    for (int number = first_worker; number <= workers; number++)
        pthread_setaffinity_np(threads[number], sizeof workers_mask, workers_mask.sets);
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
    while (workers < wanted && start_worker(workers + 1)) workers++;
    if (known && !are_same_processors(&usable, &callers)) give_mask(first_new);
}

int tsri_count_workers(void) { return workers; }

/* A forked child has none of its parent's other threads, whatever they were doing. */
static void forget_workers(void) {
    for (int number = 1; number <= workers; number++) {
        is_lent[number] = false;
        if (teams[number]) teams[number]->unwoken = 0;
    }
    workers = 0;
    is_recruiting = false;
}

/* glibc takes the room for a program's thread-local variables out of each thread's stack. */
static int add_thread_locals(struct dl_phdr_info *object, UNUSED size_t size,
                             UNUSED void *context) {
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_TLS)
            thread_local_bytes += object->dlpi_phdr[i].p_memsz;
    return 0;
}

__attribute__((constructor)) static void prepare_pool(void) {
    dl_iterate_phdr(add_thread_locals, NULL);
    pthread_atfork(NULL, NULL, forget_workers);
}

/* The first free worker after this one, whether it has been started or not; or else `limit`. */
static int next_free(int number, int limit) {
    for (number++; number < limit; number++)
        if (!atomic_load_explicit(&is_lent[number], memory_order_acquire)) break;
    return number;
}

int tsri_count_available(int limit, int wanted) {
    int available = 1;
    for (int number = 0; available < wanted; available++) {
        number = next_free(number, limit);
        if (number == limit) break;
    }
    return available;
}

/* A short job is over before a sleeper arrives, so only a run of them is worth the waking. */
static bool is_worth_workers(int first, int64_t nanoseconds) {
    if (nanoseconds >= WORTH_WAKING_NS) return true;
    if (first <= workers && seats[first].state == IDLE) return true;
    int64_t previous = last_short_job_at;
    last_short_job_at = now();
    return last_short_job_at - previous < SPIN_NS;
}

/* Only the pages that a team of its size uses are ever touched. */
static team *team_led_by(int first) {
    if (teams[first]) return teams[first];
    team *t = mmap(NULL, sizeof *t, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (t == MAP_FAILED) return NULL;
    t->seats[0] = &t->callers_seat;
    teams[first] = t;
    return t;
}

static team *form_team(int limit, int wanted, int64_t nanoseconds) {
    int first = next_free(0, limit);
    if (first == limit || !is_worth_workers(first, nanoseconds)) return NULL;
    team *t = team_led_by(first);
    if (!t) return NULL;

    /* The members keep this list in their caches from job to job, as long as it is not written. */
    int size = 1, last = first;
    for (int number = first; number < limit && size < wanted; number = next_free(number, limit)) {
        if (t->seats[size] != &seats[number]) t->seats[size] = &seats[number];
        size++;
        last = number;
    }
    if (tsri_is_time_to_look(&last_look, nanoseconds) || workers < last) prepare_workers(last);
    while (size > 1 && t->seats[size - 1] > &seats[workers]) size--;
    if (t->size != size) t->size = size;

    for (int rank = 1; rank < size; rank++)
        atomic_store_explicit(&is_lent[t->seats[rank] - seats], true, memory_order_relaxed);
    return size > 1 ? t : NULL;
}

team *tsri_recruit(int limit, int wanted, int64_t nanoseconds) {
    if (atomic_exchange_explicit(&is_recruiting, true, memory_order_acquire)) return NULL;
    team *t = form_team(limit, wanted, nanoseconds);
    atomic_store_explicit(&is_recruiting, false, memory_order_release);
    return t;
}

/* The first worker goes last, since the team's memory goes to the next caller with it. */
void tsri_dismiss(team *t) {
    for (int rank = t->size - 1; rank >= 1; rank--)
        atomic_store_explicit(&is_lent[t->seats[rank] - seats], false, memory_order_release);
}
