/* Plays the shell of `tessera run -- signals subject`, on a terminal of its own.
 *
 *     signals TESSERA
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (printf("line %d failed: %s\n", __LINE__, #condition), exit(1)))

/* The subject writes its process ID, and then the number of each signal that it catches. */
static void tell(int number) { REQUIRE(write(STDOUT_FILENO, &number, sizeof number) > 0); }

static _Noreturn void be_subject(const char *how) {
    struct sigaction action = {.sa_handler = tell};
    sigfillset(&action.sa_mask);
    const int caught[] = {SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGWINCH, SIGRTMIN, SIGRTMAX - 2};
    for (size_t i = 0; i < sizeof caught / sizeof *caught; i++) sigaction(caught[i], &action, NULL);
    alarm(60);
    if (strcmp(how, "apart") == 0) setpgid(0, 0);
    tell(getpid());
    for (;;) pause();
}

static char *tessera, *self;
static int keyboard, terminal;

static struct {
    pid_t leader, subject;
    int output;
} job;

/* 0 once the subject has gone. */
static int heard(void) {
    int number = 0;
    REQUIRE(read(job.output, &number, sizeof number) >= 0);
    return number;
}

static void start_job(char *how) {
    int ends[2];
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
    job.leader = fork();
    if (job.leader == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* a failed test leaves nothing behind */
        REQUIRE(setpgid(0, 0) == 0 && tcsetpgrp(terminal, getpid()) == 0);
        for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
        dup2(ends[1], STDOUT_FILENO);
        execl(tessera, tessera, "run", "--", self, "subject", how, NULL);
        _exit(1);
    }
    close(ends[1]);
    job.output = ends[0];
    job.subject = heard();
    REQUIRE(job.subject > 0);
}

/* Pending signals arrive in the order of their numbers, so any copy comes before this one. */
static void hear_no_more(void) {
    kill(job.leader, SIGRTMAX - 2);
    REQUIRE(heard() == SIGRTMAX - 2);
}

static void hear_once(int number) {
    REQUIRE(heard() == number);
    hear_no_more();
}

static void type(const char *key) { REQUIRE(write(keyboard, key, 1) == 1); }

static int next_status(void) {
    int status;
    REQUIRE(waitpid(job.leader, &status, WUNTRACED) == job.leader);
    return status;
}

static void end_job(int number) {
    kill(job.leader, number);
    int status = next_status();
    REQUIRE(WIFSIGNALED(status) && WTERMSIG(status) == number);
    REQUIRE(heard() == 0);
    close(job.output);
}

/* With tessera stopped, the subject has caught the first copy before a second could merge with it.
 */
static void reaches_group_once(const char *key, int number) {
    kill(job.leader, SIGSTOP);
    REQUIRE(WIFSTOPPED(next_status()));
    if (key)
        type(key);
    else
        killpg(job.leader, number);
    REQUIRE(heard() == number);
    kill(job.leader, SIGCONT);
    hear_no_more();
}

static void check_delivery(void) {
    start_job("plain");
    hear_no_more();
    const int numbers[] = {SIGINT, SIGHUP, SIGUSR1, SIGWINCH, SIGRTMIN};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        reaches_group_once(NULL, numbers[i]);
        kill(job.leader, numbers[i]);
        hear_once(numbers[i]);
    }
    reaches_group_once("\003", SIGINT);
    reaches_group_once("\034", SIGQUIT);
    end_job(SIGTERM);

    start_job("apart"); /* as timeout does; the terminal no longer reaches it */
    hear_no_more();
    type("\003");
    hear_once(SIGINT);
    end_job(SIGKILL);
}

static void stops_then_continues(int number, pid_t to_continue) {
    int status = next_status();
    REQUIRE(WIFSTOPPED(status) && WSTOPSIG(status) == number);
    kill(to_continue, SIGCONT);
    hear_no_more();
}

static void check_job_control(void) {
    start_job("plain");
    hear_no_more();
    type("\032");
    stops_then_continues(SIGTSTP, -job.leader);
    kill(job.leader, SIGTSTP);
    stops_then_continues(SIGTSTP, job.leader);
    kill(job.subject, SIGTTIN);
    stops_then_continues(SIGTTIN, -job.leader);
    killpg(job.leader, SIGSTOP);
    stops_then_continues(SIGSTOP, job.leader);

    kill(job.subject, SIGSTOP);
    usleep(50000); /* time for tessera to stop too, which it must not */
    kill(job.subject, SIGCONT);
    hear_no_more();
    end_job(SIGTERM);
}

int main(int argc, char **argv) {
    if (argc == 3) be_subject(argv[2]);
    REQUIRE(argc == 2);
    self = argv[0], tessera = argv[1];
    keyboard = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (keyboard < 0) return printf("skipped: no terminal: %s\n", strerror(errno)), 77;
    pid_t shell = fork(); /* the leader of a group cannot start a session */
    int status = 1;
    if (shell != 0) return waitpid(shell, &status, 0) != shell || status != 0;

    alarm(60); /* a lost signal would leave this waiting */
    signal(SIGTTOU, SIG_IGN);
    REQUIRE(setsid() > 0 && grantpt(keyboard) == 0 && unlockpt(keyboard) == 0);
    terminal = open(ptsname(keyboard), O_RDWR | O_CLOEXEC);
    REQUIRE(terminal >= 0);
    check_delivery();
    check_job_control();
    puts("signals and job control work");
}
