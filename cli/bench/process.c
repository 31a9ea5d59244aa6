#include "process.h"

#include "message.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A pid of 0 marks an empty slot. The signal handler reads these. */
static volatile sig_atomic_t pids[SLOT_COUNT];
static int sockets[SLOT_COUNT];

bool process_exists(int slot) { return pids[slot] != 0; }

static void empty_slot(int slot) {
    pids[slot] = 0;
    close(sockets[slot]);
}

void end_process(int slot) {
    pid_t pid = pids[slot];
    if (pid == 0) return;
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
    empty_slot(slot);
}

static void end_all_processes(void) {
    for (int slot = 0; slot < SLOT_COUNT; slot++) end_process(slot);
}

static void end_on_signal(int number) {
    end_all_processes();
    raise(number);
}

static void arrange_cleanup(void) {
    static bool arranged;
    if (arranged) return;
    arranged = true;
    atexit(end_all_processes);
    /* If it is ignored, and that is inherited, waitpid cannot tell how a worker ended. */
    signal(SIGCHLD, SIG_DFL);
    const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction old, action = {.sa_handler = end_on_signal, .sa_flags = SA_RESETHAND};
        sigfillset(&action.sa_mask);
        if (sigaction(endings[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    }
}

static bool send_packet(int socket, const void *packet, size_t bytes) {
    return send(socket, packet, bytes, MSG_NOSIGNAL) == (ssize_t)bytes;
}

static bool receive_packet(int socket, void *packet, size_t bytes) {
    return TEMP_FAILURE_RETRY(recv(socket, packet, bytes, 0)) == (ssize_t)bytes;
}

_Noreturn static void run_worker(int socket, pid_t parent) {
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (process_exists(slot)) empty_slot(slot);
    /* This covers the endings that the command cannot catch. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    /* Outside the shell's job, so that resuming the job does not wake every worker. */
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    /* What a library prints must not get into the report. */
    dup2(STDERR_FILENO, STDOUT_FILENO);

    struct request request;
    struct reply reply;
    while (receive_packet(socket, &request, sizeof request)) {
        serve(&request, &reply);
        if (!send_packet(socket, &reply, sizeof reply)) break;
    }
    _exit(EXIT_SUCCESS);
}

void start_process(int slot) {
    arrange_cleanup();
    flush_output();
    int ends[2];
    pid_t parent = getpid();
    pid_t pid = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid < 0) fail(EXIT_FAILURE, "cannot start a process: %s", strerror(errno));
    close(ends[pid == 0 ? 0 : 1]);
    if (pid == 0) run_worker(ends[1], parent);
    sockets[slot] = ends[0];
    pids[slot] = pid;
}

static void describe_death(int status, struct reply *reply) {
    reply->outcome = OUTCOME_FAILED;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        snprintf(reply->text, sizeof reply->text, "ran out of time");
    else if (WIFSIGNALED(status))
        snprintf(reply->text, sizeof reply->text, "died of signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    else
        snprintf(reply->text, sizeof reply->text, "exited with status %d", WEXITSTATUS(status));
}

void ask_process(int slot, const struct request *request, struct reply *reply) {
    pid_t pid = pids[slot];
    if (pid == 0) {
        *reply = (struct reply){.outcome = OUTCOME_FAILED, .text = "lost its process"};
        return;
    }
    kill(pid, SIGCONT);
    bool answered = send_packet(sockets[slot], request, sizeof *request) &&
                    receive_packet(sockets[slot], reply, sizeof *reply);
    kill(pid, answered ? SIGSTOP : SIGKILL);
    int status = 0;
    waitpid(pid, &status, answered ? WUNTRACED : 0);
    if (WIFSTOPPED(status)) return;
    empty_slot(slot);
    describe_death(status, reply);
}
