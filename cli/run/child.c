#include "child.h"

#include "message.h"
#include "run.h"
#include "witness.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Blocks every signal here, for sigwaitinfo. The child gets the mask and the dispositions that
 * this process was started with. */
static pid_t start(char **command, atomic_bool *not_started) {
    sigset_t all;
    sigset_t inherited;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &inherited);
    /* Were it ignored, there would be no status. */
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
    pid_t parent = getpid();
    pid_t child = fork();
    if (child < 0) fail(EXIT_CANNOT_PREPARE, "cannot start a process: %s", strerror(errno));
    if (child > 0) return child;

    prctl(PR_SET_PDEATHSIG, SIGKILL); /* the only way to pass SIGKILL on */
    if (getppid() != parent) raise(SIGKILL);
    signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &inherited, NULL);
    execvp(command[0], command);
    int cause = errno;
    *not_started = true;
    sigprocmask(SIG_SETMASK, &all, NULL); /* a message that cannot be written must not kill */
    complain("cannot run '%s': %s", command[0], strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE);
}

/* When the child closes a pipe, the other end must see that. */
static void close_files(void) {
    DIR *files = opendir("/proc/self/fd");
    if (!files) return;
    for (struct dirent *entry = readdir(files); entry; entry = readdir(files)) {
        int file = (int)strtol(entry->d_name, NULL, 10);
        if (entry->d_name[0] == '.' || file == dirfd(files)) continue;
        if (file != STDERR_FILENO) close(file);
    }
    closedir(files);
}

/* Takes the default action of a signal. After a stop, this returns. */
static void suffer(int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    sigprocmask(SIG_BLOCK, &only, NULL);
}

static bool is_pending(int number) {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, number);
}

static void pass_on(const siginfo_t *signal, pid_t child, const struct witness *witness) {
    int number = signal->si_signo;
    /* A second SIGCONT does no harm, and a stopped witness could not answer. */
    if (number != SIGCONT && witness_got(witness, number) && getpgid(child) == getpgrp()) return;
    if (signal->si_code == SI_QUEUE)
        sigqueue(child, number, signal->si_value);
    else
        kill(child, number);
}

/* When the child stops, so does this process, for the shell to see. A bare SIGSTOP is an exception:
 * whoever sent it to the child alone will continue the child alone. */
static int follow(pid_t child, const struct witness *witness) {
    sigset_t all;
    sigfillset(&all);
    int stopped_by = 0;
    bool asked_to_stop = false;
    for (;;) {
        siginfo_t signal;
        int number = sigwaitinfo(&all, &signal);
        if (number < 0) continue;
        if (number != SIGCHLD) pass_on(&signal, child, witness);
        if (number == SIGTSTP) asked_to_stop = true;
        if (number == SIGCONT) {
            asked_to_stop = false;
            stopped_by = 0;
        }
        int status;
        while (waitpid(child, &status, WNOHANG | WUNTRACED | WCONTINUED) > 0) {
            if (WIFEXITED(status) || WIFSIGNALED(status)) return status;
            stopped_by = WIFSTOPPED(status) ? WSTOPSIG(status) : 0;
        }
        if (stopped_by && (stopped_by != SIGSTOP || asked_to_stop) && !is_pending(SIGCONT)) {
            suffer(stopped_by);
            stopped_by = 0;
        }
    }
}

int run_child(char **command, atomic_bool *not_started) {
    pid_t child = start(command, not_started);
    close_files();
    struct witness witness = start_witness(command);
    int status = follow(child, &witness);
    end_witness(&witness);
    return status;
}

void end_like(int status) {
    if (WIFEXITED(status)) exit(WEXITSTATUS(status));
    prctl(PR_SET_DUMPABLE, 0); /* a core of this process would replace the child's */
    suffer(WTERMSIG(status));
    exit(128 + WTERMSIG(status));
}
